package options

import "testing"

func TestPatternSpellings(t *testing.T) {
	for command, expected := range map[string]bool{
		"print,p/CallTest.call": true, "PRINT,p.CallTest::call": true, "print,p/CallTest,call": true, "print p/CallTest call": true,
		"print,*::call": true, "print,*Test.ca*": true, "print,*all*.*al*": true, "print,*.*,true": true,
		"print,p.CallTest::call(LFoo;)I": true, "print,*.call,(LFoo": true, "print *.call (LFoo;)I": true,
		"PrintAssembly,*.call": true, "option,*::call,PrintAssembly": true,
		"print,*.call,false": false, "print,CallTest::call": false, "print,*.call()": false, "print,*::<init>": false, "inline,*.*": false,
	} {
		o, err := Parse([]string{"-XX:CompileCommand=" + command, "Main"}, environment{}.get)
		if err != nil {
			t.Errorf("%s: %v", command, err)
			continue
		}
		assertEqual(t, command, o.CompileCommands.Matches(Print, "p/CallTest", "call", "(LFoo;)I"), expected)
	}
}

func TestCommandFileAndEcho(t *testing.T) {
	enterFixtureDirectory(t, map[string]string{"commands": "# only A\r\ncompileonly p.A::*\r\n\r\nquiet\r\nexclude p/A.slow* # why\r\nexclude p/A.slowish false"})
	o := mustParse(t, "-XX:CompileCommand=print,CallTest::call -XX:CompileCommandFile=commands Main", nil)
	assertEqual(t, "echo", o.Echo, `CompileCommand: print CallTest.call bool print = true
CompileCommand: compileonly p/A.* bool compileonly = true
`)
	for method, expected := range map[[2]string]bool{{"p/A", "f"}: false, {"p/B", "f"}: true, {"p/A", "slow"}: true, {"p/A", "slowish"}: false} {
		assertEqual(t, method[0]+"."+method[1], o.CompileCommands.Excludes(method[0], method[1], "()V"), expected)
	}
}
