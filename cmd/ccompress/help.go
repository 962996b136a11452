package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

const helpWidth = 79

func (c *command) synopsis() string {
	return strings.TrimSpace(c.invocation() + " [OPTION]... " + c.operands)
}

// shortHelp says what the command is and shows it in use.
func (c *command) shortHelp() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n\nExamples:\n", c.invocation(), c.summary)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, e := range c.examples {
		fmt.Fprintf(table, "  %s\t%s\n", e.line, e.effect)
	}
	table.Flush()
	fmt.Fprintf(&b, "\nUsage: %s\n", c.synopsis())
	return b.String()
}

func (c *command) help() string {
	var b strings.Builder
	flags, _ := c.flags()
	fmt.Fprintf(&b, "%s\nOptions:\n%s", c.shortHelp(), flags.FlagUsagesWrapped(helpWidth))
	if c.details != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(c.details))
	}
	if c.name == "" {
		b.WriteString("\nSubcommands, each with its own --help:\n")
		for _, sub := range subcommands {
			fmt.Fprintf(&b, "  %-9s %s\n", sub.name, sub.summary)
		}
	}
	return b.String()
}
