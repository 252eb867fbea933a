package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

var (
	mutantCount = flag.Int("mutants", 200, "how many mutated classes to run")
	jarCount    = flag.Int("jars", 15, "how many mutated jars to run")
)

// mutateByte changes one byte, mostly to a value that might still be legal.
func mutateByte(r *rand.Rand, b []byte) {
	i := r.IntN(len(b))
	b[i] = [...]byte{b[i] + 1, b[i] - 1, 0, b[i] ^ 1<<r.IntN(8), b[r.IntN(len(b))], byte(r.Uint32())}[r.IntN(6)]
}

// mutate damages a valid class file. A uniform choice of byte would mostly hit the constant pool's strings.
func mutate(t *testing.T, r *rand.Rand, file []byte) []byte {
	var code, stackMaps [][]byte // parts of file
	for _, m := range classtest.Parse(t, file).Methods {
		if c := m.Code(); c != nil {
			code = append(code, c.Bytes)
			if table := c.Attributes.Find("StackMapTable"); table != nil {
				stackMaps = append(stackMaps, table)
			}
		}
	}
	for range 1 + r.IntN(4)/3 {
		switch kind, at := r.IntN(20), r.IntN(len(file)); {
		case kind < 5 && code != nil:
			mutateByte(r, code[r.IntN(len(code))])
		case kind < 9 && code != nil:
			replaceInstruction(r, code[r.IntN(len(code))])
		case kind < 11 && stackMaps != nil:
			mutateByte(r, stackMaps[r.IntN(len(stackMaps))])
		case kind < 15:
			mutateByte(r, file[len(file)*6/10:])
		case kind < 19:
			mutateByte(r, file)
		default:
			return slices.Concat(file[:at], file[r.IntN(len(file)):])
		}
	}
	return file
}

// replaceInstruction gives an instruction another opcode of the same length.
func replaceInstruction(r *rand.Rand, code []byte) {
	bci, at := classfile.BCI(0), classfile.BCI(r.IntN(len(code)))
	length := bytecode.Length(code, bci)
	for length > 0 && bci+classfile.BCI(length) <= at {
		bci += classfile.BCI(length)
		length = bytecode.Length(code, bci)
	}
	for code[bci] = byte(r.Uint32()); bytecode.Length(code, bci) != length; {
		code[bci] = byte(r.Uint32())
	}
}

// A mutantResult holds the last stage that a mutant reached, its result or error class there, and the error's message.
type mutantResult struct{ stage, result, message string }

// agreesWith allows a different error at the same stage. If a class has several errors, HotSpot reports the
// first that it finds, and it sorts methods by the address of their names.
func (f mutantResult) agreesWith(hotSpot mutantResult) bool {
	if f.stage == "crash" || hotSpot.stage == "crash" {
		return f.stage != "crash"
	}
	return f.stage == hotSpot.stage && (f.stage != "run" || f.result == hotSpot.result || f.result == "endless" || hotSpot.result == "endless")
}

var mutantResultLine = regexp.MustCompile(`(?m)^mutant (\w+) ([^\t\n]*)\t?(.*)$`)

// runMutants runs mutants in as few processes as their endless loops allow.
func runMutants(t *testing.T, vm []string, mutants []string) (all []mutantResult) {
	for len(all) < len(mutants) {
		out, before := command{args: slices.Concat(vm, mutants[len(all):])}.run(t), len(all)
		for _, line := range mutantResultLine.FindAllStringSubmatch(out.Stdout, -1) {
			all = append(all, mutantResult{line[1], line[2], line[3]})
		}
		if out.Status != 0 || len(all) == before {
			all = append(all, mutantResult{"crash", "", fmt.Sprintf("%.2000s", out.Stderr)})
		}
	}
	return all
}

func TestMutatedClassesMatchHotSpot(t *testing.T) {
	t.Parallel()
	sources, _ := filepath.Glob("testdata/mutants/*.java")
	valid, driver := compileJava(t, sources...), t.TempDir()
	requireNoError(t, os.Rename(filepath.Join(valid, "Mutants.class"), filepath.Join(driver, "Mutants.class")))
	subjects, _ := filepath.Glob(filepath.Join(valid, "*.class"))
	for range 6 { // these have most of the code
		subjects = append(subjects, filepath.Join(valid, "Plain.class"), filepath.Join(valid, "Plain.class"), filepath.Join(valid, "Modern.class"))
	}
	launch := []string{"-Xmx64m", "-cp", driver, "Mutants", valid}
	compiling := strings.Fields("-Xbatch -XX:CompileThresholdScaling=0.002 -XX:+VerifyIR -XX:CompileCommand=compileonly,Plain*::* -XX:CompileCommand=compileonly,Modern*::*")
	stages, otherErrors := map[string]int{}, 0
	for done := 0; done < *mutantCount; done += batchSize {
		var mutants []string
		for i := range min(batchSize, *mutantCount-done) {
			seed := *firstSeed + done + i
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			subject := subjects[r.IntN(len(subjects))]
			name, file := strings.TrimSuffix(filepath.Base(subject), ".class"), []byte(readFile(t, subject))
			if strings.HasPrefix(name, "Plain") {
				file[7] = []byte{classfile.Java4, classfile.Java5, classfile.Java6, classfile.Java17, classfile.Java17}[r.IntN(5)]
			}
			mutants = append(mutants, writeFile(t, fmt.Sprint(seed, "-", name), string(mutate(t, r, file))))
		}
		expected := runMutants(t, slices.Concat([]string{jdkToolPath("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}, launch), mutants)
		for i, actual := range runMutants(t, slices.Concat([]string{gvm}, compiling, launch), mutants) {
			stages[expected[i].stage]++
			if actual.result == "endless" || expected[i].result == "endless" {
				t.Logf("%s: %s on gvm, %s on HotSpot", filepath.Base(mutants[i]), actual.result, expected[i].result)
			}
			if actual.stage == expected[i].stage && actual.stage != "run" && actual.result != expected[i].result {
				otherErrors++
				t.Logf("%s:\n    gvm: %.200v\nHotSpot: %.200v", filepath.Base(mutants[i]), actual, expected[i])
			}
			if !actual.agreesWith(expected[i]) {
				t.Errorf("%s:\n    gvm: %v\nHotSpot: %v", filepath.Base(mutants[i]), actual, expected[i])
				if *keepDirectory != "" {
					writeTree(t, *keepDirectory, filepath.Base(mutants[i]), readFile(t, mutants[i]))
				}
			}
		}
	}
	t.Logf("the last stages on HotSpot: %v; gvm rejected %d with another class of error", stages, otherErrors)
	if otherErrors > 2+*mutantCount/50 {
		t.Error("too many errors are not of HotSpot's class")
	}
	if least := *mutantCount / 10; *mutantCount >= 100 && min(stages["define"], stages["link"], stages["run"]) < least {
		t.Errorf("fewer than %d mutants have ended at some stage", least)
	}
}

func TestMutatedJarsMatchHotSpot(t *testing.T) {
	t.Parallel()
	classes := compileJava(t, writeFile(t, "A.java", `
		public class A { public static void main(String[] args) { System.out.println(B.name()); } }
		class B { static String name() { return "B"; } }`))
	valid := buildJar(manifestPath, "Manifest-Version: 1.0\nMain-Class: A\n",
		"A.class", readFile(t, filepath.Join(classes, "A.class")), "B.class", readFile(t, filepath.Join(classes, "B.class")))
	directory, ran := strings.Index(valid, "PK\x01\x02"), 0
	for seed := *firstSeed; seed < *firstSeed+*jarCount; seed++ {
		r, file := rand.New(rand.NewPCG(uint64(seed), 0)), []byte(valid)
		mutateByte(r, file[r.IntN(2)*directory:])
		jar := writeFile(t, "a.jar", string(file))
		expected := command{args: []string{jdkToolPath("java"), "-XX:TieredStopAtLevel=1", "-jar", jar}}.run(t)
		actual := command{args: []string{gvm, "-jar", jar}}.run(t)
		if actual.Status == 0 && strings.Contains(expected.Stderr, "corrupt jarfile") { // java's launcher reads jars more strictly than its library
			expected = command{args: []string{jdkToolPath("java"), "-cp", jar, "A"}}.run(t)
		}
		if actual.Status != expected.Status || actual.Stdout != expected.Stdout || strings.Contains(actual.Stderr, "goroutine") {
			t.Errorf("seed %d:\n    gvm: %+v\nHotSpot: %+v", seed, actual, expected)
		}
		if expected.Status == 0 {
			ran++
		}
	}
	t.Logf("%d of %d jars still run", ran, *jarCount)
}
