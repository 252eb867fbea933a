package inet

import (
	"fmt"
	"testing"
)

func TestSelectAddresses(t *testing.T) {
	hosts := parseHosts([]byte("# a comment\n::1 a # another\n127.0.0.1 STREAM a\n127.0.0.1 DGRAM\nnonsense a\n127.0.0.3\n127.0.0.2 a"))
	for policy, expected := range map[int32]string{
		includeIPv4:                           "[127.0.0.1 127.0.0.2]",
		includeIPv6:                           "[::1]",
		includeIPv4 | includeIPv6:             "[::1 127.0.0.1 127.0.0.2]",
		includeIPv4 | includeIPv6 | ipv4First: "[127.0.0.1 127.0.0.2 ::1]",
	} {
		if got := fmt.Sprint(selectAddresses(hosts, policy)); got != expected {
			t.Errorf("policy %04b selects %s, expected %s", policy, got, expected)
		}
	}
}
