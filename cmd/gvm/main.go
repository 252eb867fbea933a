// Command gvm is a Java virtual machine that shows how its compilers speculate.
// It takes the command line of java; see gvm --help.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"gvm/internal/launcher/options"
	"gvm/internal/launcher/source"
	"gvm/internal/memory/mem"
	"gvm/internal/vm"
	"gvm/loader/classpath"
)

func main() {
	mem.PrepareGoHeap()
	err := run()
	switch {
	case err == nil:
		return
	case errors.Is(err, source.ErrCompilationFailed):
		fmt.Fprintln(os.Stderr, "error:", err) // javac's own last line has this form
	case errors.Is(err, options.ErrNothingToRun):
		fmt.Fprint(os.Stderr, "Error: ", err, "\n\n", options.Help())
	default:
		fmt.Fprintln(os.Stderr, "Error:", err)
	}
	os.Exit(1)
}

func run() error {
	o, err := options.Parse(os.Args[1:], os.Getenv)
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, o.Notices)
	if o.Action == options.Run && o.Launch == options.LaunchLesson {
		return runDemo(o)
	}
	return executeAction(o, os.Stdout, func() {})
}

// executeAction performs o.Action, with traceOut as the trace's standard output. If the action is to run a program,
// it exits the process with the program's status, after calling onSuccess if that is 0.
func executeAction(o *options.Options, traceOut io.Writer, onSuccess func()) error {
	fmt.Print(o.Echo)
	infoOutput, err := cmp.Or(o.InfoOutput, options.Stdout).Open(os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	if o.Action == options.PrintHelp {
		fmt.Fprint(infoOutput, options.Help())
		return nil
	}
	javaHome, err := classpath.FindJDK()
	if err != nil {
		return err
	}
	if o.Action == options.PrintVersion || o.ShowVersion {
		fmt.Fprint(infoOutput, vm.FormatVersion(javaHome, o.InfoOutput == options.Stderr))
		if !o.ShowVersion {
			return nil
		}
	}
	var compileErr error
	if o.Launch == options.LaunchSource {
		compileErr = source.Compile(o, javaHome, os.Stderr)
		if errors.Is(compileErr, source.ErrCompilationFailed) {
			return compileErr
		}
	}
	events, err := vm.OpenStream(o, javaHome, traceOut, os.Stderr)
	if err != nil {
		return err
	}
	if compileErr != nil && events != nil {
		fmt.Fprintf(os.Stderr, "Warning: the trace will include the compilation of %s: %v\n", o.Main, compileErr)
	}
	machine, err := vm.New(o, javaHome, events, func(status int) {
		if err := events.Flush(); err != nil && !errors.Is(err, syscall.EPIPE) {
			fmt.Fprintln(os.Stderr, "Warning: the trace is incomplete:", err)
		}
		if status == 0 {
			onSuccess()
		}
		os.Exit(status)
	})
	if err != nil {
		return err
	}
	return machine.Run()
}
