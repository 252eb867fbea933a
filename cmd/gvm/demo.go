package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"gvm/internal/launcher/lesson"
	"gvm/internal/launcher/options"
)

// runDemo implements gvm --demo. A lesson takes no arguments, so flags may follow its name too.
func runDemo(parsed *options.Options) error {
	if parsed.Main == "" {
		lesson.List(os.Stdout)
		return nil
	}
	l, err := lesson.Find(parsed.Main)
	if err != nil {
		return err
	}
	emptyEnvironment := func(string) string { return "" } // the variables' flags are already in VMArgs
	flags := slices.Concat(parsed.VMArgs, parsed.Args)
	reparsed, err := options.Parse(slices.Concat(flags, []string{"--demo", l.Name}), emptyEnvironment)
	switch {
	case err != nil:
		return err
	case reparsed.Action != options.Run:
		return executeAction(reparsed, os.Stdout, nil)
	case reparsed.Launch != options.LaunchLesson || len(reparsed.Args) > 0:
		return fmt.Errorf("only flags may follow the name of a lesson, not %s", reparsed.Main)
	}
	if dir := cmp.Or(reparsed.WriteSource, parsed.WriteSource); dir != "" {
		return lesson.Write(l, dir, os.Stdout)
	}

	dir, err := lesson.Unpack(l)
	if err != nil {
		return err
	}
	o, err := options.Parse(lesson.CommandLine(l, dir, slices.Concat([]string{"-cp", dir}, flags)), emptyEnvironment)
	if err != nil {
		return err
	}
	presenter := lesson.NewPresenter(l, os.Stdout)
	presenter.PrintIntroduction(flags)
	return executeAction(o, presenter, presenter.PrintConclusion)
}
