PKGS ?= ./...
LINT := go tool -modfile=.ci/lint.mod golangci-lint

.PHONY: demo build test race soak snapshots lint fmt vet dist ci

demo:
	go run ./app/client

build:
	go build -o bin/ ./app/...

test:
	go test $(PKGS)

race:
	go test -race -timeout 30m $(PKGS)

# The survival tests at full length, about a quarter of an hour. Linux only.
soak:
	go test ./tests/resilience -v -count 1 -timeout 60m -kills 500 -soak 10m
	go test ./tests/model -count 1 -timeout 60m -seeds 200

# Rewrites the tool snapshots, the tool reference and the output in the README and lessons. Read the diff.
snapshots:
	go test -p 1 ./tests/classroom ./tests/lessons ./tests/mcp -run Snapshot -update

lint:
	$(LINT) run --build-tags exercise,lowstock $(PKGS)

fmt:
	$(LINT) fmt $(PKGS)

# With -trimpath, dist can reuse what this compiles.
vet:
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go vet -trimpath $(PKGS) || exit 1; done

dist:
	bash .ci/dist

ci:
	bash .ci/run

# BENCH passes flags, such as BENCH='-rounds 3 -rows stdio'. BENCH=-help lists them.
.PHONY: bench bench-wide
bench:
	@tests/bench/peers/install.sh >&2
	@go run ./tests/bench $(BENCH)

bench-wide:
	@go run ./tests/bench -wide $(BENCH)
