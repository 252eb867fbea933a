package options

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	minHeapSize      = 2 << 20
	minCodeCacheSize = 256 << 10
)

func (p *parser) actionSetter(action Action, to Output) func() {
	return func() { p.Action, p.InfoOutput = action, to }
}

func (p *parser) setMainModule(value string) error {
	module, _, _ := strings.Cut(value, "/")
	if module == "" {
		return errors.New("the module name is empty")
	}
	p.Launch, p.Main = LaunchModule, value
	p.Properties["jdk.module.main"] = module
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (p *parser) defineProperty(definition string) {
	name, value, _ := strings.Cut(definition, "=")
	if name != "" { // java ignores -D=x
		p.Properties[name] = value
	}
}

func (p *parser) propertySetter(name string) func(string) error {
	return withoutError(func(value string) { p.Properties[name] = value })
}

func (p *parser) numberedPropertySetter(name string) func(string) error {
	return withoutError(func(value string) { p.addNumberedProperty(name, value) })
}

// addNumberedProperty sets name.0, then name.1 and so on: how the library receives a repeatable flag.
func (p *parser) addNumberedProperty(name, value string) {
	p.Properties[name+"."+strconv.Itoa(p.numberedPropertyCounts[name])] = value
	p.numberedPropertyCounts[name]++
}

func (p *parser) setSource(release string) error {
	if _, err := strconv.Atoi(release); err != nil {
		return errors.New("expected a release, such as 17")
	}
	p.Launch, p.Properties["jdk.internal.javac.source"] = LaunchSource, release
	return nil
}

func (p *parser) addAgent(value string) error {
	jar, options, _ := strings.Cut(value, "=")
	if jar == "" {
		return errors.New("the agent's jar file is missing")
	}
	p.Agents = append(p.Agents, Agent{jar, options})
	p.addNumberedProperty("jdk.module.addmods", "java.instrument")
	return nil
}

func (p *parser) setVerification(value string) error {
	return setEnumeration(&p.Verification, cmp.Or(value, "all"), []string{VerifyRemote: "remote", VerifyAll: "all", VerifyNone: "none"})
}

func (p *parser) setSharing(value string) error {
	return setEnumeration(&p.Sharing, value, []string{ShareAuto: "auto", ShareOn: "on", ShareOff: "off"})
}

// setEnumeration sets the enumeration *field to the index of name in names.
func setEnumeration[T ~uint8](field *T, name string, names []string) error {
	i, last := slices.Index(names, name), len(names)-1
	if i < 0 {
		return fmt.Errorf("expected %s or %s", strings.Join(names[:last], ", "), names[last])
	}
	*field = T(i)
	return nil
}

func sizeSetter(field *uint64, minimum uint64) func(string) error {
	return func(value string) (err error) {
		*field, err = parseSize(value)
		if err == nil && *field < minimum {
			return fmt.Errorf("too small: the minimum is %dk", minimum>>10)
		}
		return err
	}
}

func parseSize(s string) (uint64, error) {
	shift := 0
	if s != "" {
		if unit := strings.IndexByte("kKmMgGtT", s[len(s)-1]); unit >= 0 {
			s, shift = s[:len(s)-1], 10*(unit/2+1)
		}
	}
	n, err := strconv.ParseUint(s, 10, 63-shift)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("the size is too large")
	case err != nil:
		return 0, errors.New("expected a size such as 65536, 512k, 64m or 2g")
	}
	return n << shift, nil
}

func (p *parser) setMaxDirectMemory(value string) error {
	n, err := parseSize(value)
	p.MaxDirectMemorySize, p.Properties["sun.nio.MaxDirectMemorySize"] = n, strconv.FormatUint(n, 10)
	return err
}

func (p *parser) setThreadStackSize(value string) error {
	const maxKilobytes = 1 << 20
	kilobytes, err := parseSize(value)
	if err == nil && kilobytes > maxKilobytes {
		return fmt.Errorf("too large: the maximum is %d kilobytes", maxKilobytes)
	}
	p.StackSize = kilobytes << 10
	return err
}

// IntegerCacheProperty is the system property that -XX:AutoBoxCacheMax sets.
const IntegerCacheProperty = "java.lang.Integer.IntegerCache.high"

func (p *parser) setAutoBoxCacheMax(value string) error {
	n, err := parseSize(value)
	p.Properties[IntegerCacheProperty] = strconv.FormatUint(n, 10)
	return err
}

func (p *parser) addOnOutOfMemoryError(commands string) {
	p.OnOutOfMemoryError = strings.TrimPrefix(p.OnOutOfMemoryError+"\n"+commands, "\n")
}

func (p *parser) setMaxRAMPercentage(value string) error {
	percent, err := strconv.ParseFloat(value, 64)
	if err != nil || !(percent >= 0 && percent <= 100) {
		return errors.New("expected a number from 0 to 100")
	}
	p.MaxRAMPercentage = percent
	return nil
}

func (p *parser) setProcessorCount(value string) error {
	count, err := strconv.ParseInt(value, 10, 32)
	if err != nil {
		return errors.New("expected an integer")
	}
	p.ActiveProcessorCount = max(int(count), 0) // HotSpot's default is -1
	return nil
}

func levelSetter(highest int, set func(int)) func(string) error {
	return func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 || n > highest {
			return fmt.Errorf("expected a level from 0 to %d", highest)
		}
		set(n)
		return nil
	}
}

func cutoffSetter(field *int) func(string) error {
	return func(value string) error {
		count, err := strconv.Atoi(value)
		if err != nil || count < NoCutoff {
			return errors.New("expected a count, or -1 for no limit")
		}
		*field = count
		return nil
	}
}

func (p *parser) setStressSeed(value string) error {
	seed, err := strconv.ParseUint(value, 10, 64)
	if err != nil {
		return errors.New("expected a non-negative integer")
	}
	p.StressSeed = seed
	return nil
}

func (p *parser) setThresholdScaling(value string) error {
	factor, err := strconv.ParseFloat(value, 64)
	if err != nil || factor < 0 || math.IsNaN(factor) || math.IsInf(factor, 0) {
		return errors.New("expected a non-negative number, such as 0.1")
	}
	p.CompileThresholdScaling = factor
	return nil
}

func (p *parser) setPerfMap(on bool) {
	p.PerfMap = ""
	if on {
		p.PerfMap = "file=/tmp/perf-%p.map" // the only path that perf reads
	}
}

func (p *parser) setTraceFilter(value string) error {
	pattern, err := ParsePattern(value)
	p.TraceFilter = &pattern
	return err
}
