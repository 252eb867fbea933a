package e2e

import "testing"

// TestMetadataIsReclaimedOnExhaustion cannot use HotSpot as its oracle, which has other limits.
func TestMetadataIsReclaimedOnExhaustion(t *testing.T) {
	t.Parallel()
	const expected = "rejected: 200\nexhausted: Metaspace\nsoftly reachable classes of growing sizes: 20\n"
	actual := runClass(t, compileJava(t, "testdata/MetadataPressure.java"), "MetadataPressure", "--add-exports=java.base/jdk.internal.perf=ALL-UNNAMED")
	if actual != expected {
		t.Errorf("the output is\n%sexpected\n%s", actual, expected)
	}
}
