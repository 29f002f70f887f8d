# Builds an engine for OpenBench: make -j EXE=PATH
#
# For an engine of your own on tabia-uci, copy this folder and set PACKAGE and BINARY.

PACKAGE ?= tabia-cli
BINARY ?= tabia
EXE ?= $(BINARY)

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

ifdef EVALFILE
$(error EVALFILE is set, but this build embeds no network)
endif

# OpenBench's match runner sets only the options that an engine lists, and SPSA needs the tunables.
export TABIA_LIST_HIDDEN_OPTIONS := 1

.PHONY: engine
engine:
	cargo build --release --locked --package $(PACKAGE) --bin $(BINARY) --target-dir target
	cp target/release/$(BINARY)$(SUFFIX) "$(EXE:.exe=)$(SUFFIX)"
