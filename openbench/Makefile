# Builds an engine for OpenBench: make -j EXE=PATH [EVALFILE=NETWORK] [PGO=1]
#
# For an engine of your own on tabia-uci, copy this folder and set PACKAGE and BINARY.

PACKAGE ?= tabia-cli
BINARY ?= tabia
EXE ?= $(BINARY)

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

# The engine embeds this network, and evaluates with it by default.
ifdef EVALFILE
export TABIA_EVALFILE := $(shell realpath "$(EVALFILE)")
FLAGS := --cfg tabia_evalfile
endif

# OpenBench's match runner sets only the options that an engine lists, and SPSA needs the tunables.
export TABIA_LIST_HIDDEN_OPTIONS := 1

.PHONY: engine
engine:
ifdef PGO
	PACKAGE=$(PACKAGE) BINARY=$(BINARY) bash build_pgo.sh $(FLAGS)
	cp target/pgo/$(BINARY)$(SUFFIX) "$(EXE:.exe=)$(SUFFIX)"
else
	cargo rustc --release --locked --package $(PACKAGE) --bin $(BINARY) --target-dir target -- $(FLAGS)
	cp target/release/$(BINARY)$(SUFFIX) "$(EXE:.exe=)$(SUFFIX)"
endif
