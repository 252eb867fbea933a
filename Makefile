SHELL := bash
# The JDK in JAVA_HOME, or else the one on PATH.
JAVAC := $(if $(JAVA_HOME),$(JAVA_HOME)/bin/javac,javac)

.PHONY: bench bench-apps bench-steady bench-warmup build coverage demo dist test soak fuzz lint jdk clean

# pflag imports net, so with cgo the binary would load the C library at every start.
build:
	CGO_ENABLED=0 go build -o bin/gvm ./cmd/gvm

demo: build jdk
	$(JAVAC) -d bin/foobar samples/foobar/*.java
	bin/gvm -XX:+TraceDependencies -XX:+PrintCompilation -XX:+TraceDeoptimization \
		-XX:TraceFilter=CallTest::call -cp bin/foobar CallTest

dist:
	packaging/dist dist

test: jdk
	go test -timeout 20m ./...

# Each JDK under /usr/lib/jvm is a peer, unless PEERS names their java commands.
PEERS ?= $(sort $(realpath $(wildcard /usr/lib/jvm/*/bin/java)))
bench: build jdk
	bench/run --vm bin/gvm $(addprefix --peer ,$(PEERS)) --beside '$(lastword $(PEERS)) -XX:+UseSerialGC' $(SUITES)
	$(if $(SUITES),,$(WARMUP))

WARMUP = bench/warmup --vm bin/gvm $(addprefix --peer ,$(PEERS)) $(MEASURES)
bench-warmup: build jdk
	$(WARMUP)

bench-apps: build jdk
	bench/applications --vm bin/gvm $(APPS)

bench-steady: build jdk
	bench/applications --vm bin/gvm --steady $(addprefix --peer ,$(PEERS)) $(APPS)

soak: jdk
	go test -timeout 0 -v ./dependencies -run Random -hierarchies 100000
	go test -timeout 0 -v ./internal/e2e -run Random -programs 10000 -bytecodes 2500
	go test -timeout 0 -v ./internal/e2e -run TestSoak -soak 20m
	go test -timeout 0 -v ./internal/e2e -run Mutated -mutants 10000 -jars 1000

# The share of c2's statements that random programs execute. bin/coverage.txt lists each block.
PROGRAMS ?= 1000
coverage: jdk
	rm -rf bin/coverage
	go test -count 1 -timeout 0 ./internal/e2e -run 'TestRandom(Programs|Bytecode)' -programs $(PROGRAMS) -bytecodes 250 -c2coverage $(CURDIR)/bin/coverage
	go tool covdata textfmt -i bin/coverage -pkg gvm/c2/... -o bin/coverage.txt
	go tool covdata percent -i bin/coverage -pkg gvm/c2/...

FUZZTIME ?= 10m
fuzz: jdk
	for target in classfile:Check internal/classes/verify:Verify loader/classpath:Image internal/launcher/options:Flags internal/launcher/options:Pattern; do \
		go test ./$${target%:*} -run '^$$' -fuzz Fuzz$${target#*:} -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
	done

lint:
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "not formatted: $$unformatted"; exit 1; }
	go vet ./...
	GOARCH=arm64 go vet $$(GOARCH=arm64 go list -deps ./cmd/gvm | grep ^gvm/)
	go run honnef.co/go/tools/cmd/staticcheck@v0.8.2 ./...

jdk:
	@command -v $(JAVAC) >/dev/null || scripts/install-jdk

clean:
	rm -rf bin dist
