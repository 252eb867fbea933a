package options

import (
	"strings"
	"testing"
)

func TestRewriteAsLongOption(t *testing.T) {
	flags := (&parser{Options: newDefaultOptions()}).buildFlagTable()
	for arg, expected := range map[string]string{
		"-cp": "--class-path", "-p": "--module-path", "-jar": "--java-jar", "-version": "--java-version", "-?": "--java-help",
		"-Xmx1g": "--java-Xmx=1g", "-XX:MaxHeapSize=1g": "--java-Xmx=1g", "-Da=b": "--java-D=a=b",
		"-ea": "--java-enableassertions=", "-ea:app...": "--java-enableassertions=app...",
		"-XX:+UseCHA": "--java-XX:UseCHA=true", "-XX:-UseCHA": "--java-XX:UseCHA=false", "-XX:UseAVX=0": "--java-XX:UseAVX=0",
		"--version": "--version", "--class-path=a": "--class-path=a",
	} {
		if actual, ok := rewriteAsLongOption(flags, arg); !ok || actual != expected {
			t.Errorf("%s is rewritten as %q, %t; expected %q", arg, actual, ok, expected)
		}
	}
}

// pflag has syntax of its own, and the rewritten names are internal. java accepts none of these.
func TestGNUOnlySyntaxIsRejected(t *testing.T) {
	for _, arg := range strings.Fields("- -- --- --=x -mapp -p=x -cp=x -hX --jar --java-jar --java-Xmx=1g --class -XX:UseCHA=false -XX:+MaxHeapSize -test.v") {
		if _, err := Parse([]string{arg, "Main"}, environment{}.get); err == nil || !strings.HasPrefix(err.Error(), "unrecognized option "+arg) {
			t.Errorf("%s: error %v, expected an unrecognized option", arg, err)
		}
	}
	const expected = "--enable-preview=false: the option takes no value"
	if _, err := Parse([]string{"--enable-preview=false", "Main"}, environment{}.get); err == nil || err.Error() != expected {
		t.Errorf("error %v, expected %q", err, expected)
	}
}

func TestSeparateValueMayLookLikeAnOption(t *testing.T) {
	for _, value := range []string{"-ea", "--", "--help", ""} {
		o, err := Parse([]string{"-p", value, "Main"}, environment{}.get)
		if err != nil || o.Properties["jdk.module.path"] != value || o.Main != "Main" {
			t.Errorf("-p %q gives %+v, %v", value, o, err)
		}
	}
}
