# `make` builds the plugin, `make check` verifies it, and `make run` runs pipeline.yaml.

# Where kedge.pc lay when this was written. pkg-config also looks in its usual places.
KEDGE_PC = @PKG_CONFIG_FOLDER@
ASK = PKG_CONFIG_PATH=$(KEDGE_PC):"$$PKG_CONFIG_PATH" pkg-config kedge

# -pedantic-errors refuses a pointer of the wrong type, and an input where it would be written to.
CFLAGS ?= -O2 -g -Wall -Wextra -Wno-missing-field-initializers -pedantic-errors
KEDGE_CFLAGS := $(shell $(ASK) --cflags)
KEDGE_LIBS := $(shell $(ASK) --libs)
KEDGE := $(shell $(ASK) --variable=command)

@NAME@.so: @NAME@.c Makefile
	$(CC) -std=gnu11 -fPIC -fvisibility=hidden $(KEDGE_CFLAGS) $(CPPFLAGS) $(CFLAGS) \
		-shared -Wl,--no-undefined $(LDFLAGS) -o $@ $< $(KEDGE_LIBS) $(LDLIBS) -lm

check: @NAME@.so
	$(KEDGE) verify ./$<

run: @NAME@.so
	$(KEDGE) run pipeline.yaml --trust

clean:
	rm -f @NAME@.so

.PHONY: check run clean
