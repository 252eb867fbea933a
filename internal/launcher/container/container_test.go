package container

import (
	"testing"
	"testing/fstest"
)

func TestLowestLimitApplies(t *testing.T) {
	machine := Limits{Memory: 8 << 30, Processors: 8}
	for name, test := range map[string]struct {
		groups   string
		files    map[string]string
		expected Limits
	}{
		"no control groups": {expected: machine},
		"v2 with no limits": {"0::/\n", map[string]string{"memory.max": "max\n", "cpu.max": "max 100000\n"}, machine},
		"v2 in a container": {"0::/\n", map[string]string{"memory.max": "1048576\n", "cpu.max": "50000 100000\n"}, Limits{1 << 20, 1}},
		"v2 below a limited slice": {"0::/a.slice/b:c.service\n", map[string]string{
			"a.slice/memory.max": "4096\n", "a.slice/b:c.service/memory.max": "8192\n", "a.slice/b:c.service/cpu.max": "250000 100000\n", "other/memory.max": "1\n",
		}, Limits{4096, 3}},
		"v2 above the machine": {"0::/\n", map[string]string{"memory.max": "99999999999\n", "cpu.max": "900000 100000\n"}, machine},
		"v1 with no limits": {"4:memory:/\n2:cpu,cpuacct:/\n", map[string]string{
			"memory/memory.limit_in_bytes": "9223372036854771712\n", "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n",
		}, machine},
		"v1 in a container": {"4:memory:/docker/1f\n3:cpuset:/docker/1f\n2:cpuacct,cpu:/docker/1f\n0::/\n", map[string]string{
			"memory/memory.limit_in_bytes": "4096\n", "cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n",
		}, Limits{4096, 2}},
		"a group outside the namespace": {"0::/../up\n", map[string]string{"memory.max": "4096\n"}, Limits{4096, 8}},
		"nonsense":                      {"junk\n\n0::\n", map[string]string{"memory.max": "", "cpu.max": "1 0\n"}, machine},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(test.groups)}}
		for file, text := range test.files {
			root["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(text)}
		}
		if actual := machine.applyControlGroupsIn(root); actual != test.expected {
			t.Errorf("%s: got %+v, expected %+v", name, actual, test.expected)
		}
	}
}
