package main

import (
	"context"

	"github.com/spf13/pflag"
)

var mainCommand = &command{
	summary:  "make chess games (PGN) small and get back every byte",
	operands: "[FILE]...",
	define: func(*pflag.FlagSet) action {
		return func(context.Context, *console, []string) error { return usagef("name a subcommand") }
	},
}
