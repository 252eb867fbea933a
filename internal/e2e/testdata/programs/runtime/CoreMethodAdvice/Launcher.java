import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.jar.*;

class Launcher {
    /** Runs Main again in the same VM executable, with one agent for each name. */
    static void relaunchWithAgents(String... agentNames) throws Exception {
        File jar = File.createTempFile("agent", ".jar");
        jar.deleteOnExit();
        String manifest = "Manifest-Version: 1.0\nCan-Retransform-Classes: true\nCan-Redefine-Classes: true\nPremain-Class: Main\n";
        new JarOutputStream(new FileOutputStream(jar), new Manifest(new ByteArrayInputStream(manifest.getBytes()))).close();
        List<String> command = new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        for (String name : agentNames) command.add("-javaagent:" + jar + "=" + name);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Main", "child"));
        System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
    }
}
