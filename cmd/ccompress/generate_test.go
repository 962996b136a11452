package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write the manual page and the shell completions")

// The manual page and the completions are made from the commands' own
// descriptions. The code is in a test so that it stays out of the program.
func TestGeneratedFiles(t *testing.T) {
	for name, want := range map[string]string{
		"man/ccompress.1":            manualPage(),
		"completions/ccompress.bash": bashCompletion(),
		"completions/_ccompress":     zshCompletion(),
		"completions/ccompress.fish": fishCompletion(),
	} {
		if *update {
			if err := os.WriteFile(name, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s is out of date: run go generate ./cmd/ccompress", name)
		}
	}
}

func TestDocsNameEveryFlag(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "command.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range slices.Concat(optionsOf(mainCommand), optionsOf(repackCommand)) {
		if !strings.Contains(string(page), "`--"+strings.TrimSpace(o.long+" "+o.value)+"`") {
			t.Errorf("docs/command.md lacks `--%s %s`", o.long, o.value)
		}
	}
}

const generatedNotice = "Made by go generate ./cmd/ccompress. Do not edit."

// An option is a flag as the generators need it.
type option struct {
	long, short string
	value       string // the name of its argument, or "" if it takes none
	usage       string
	choices     []string
}

func optionsOf(c *command) (options []option) {
	flags, _ := c.flags()
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		options = append(options, option{f.Name, f.Shorthand, value, usage, f.Annotations[choicesAnnotation]})
	})
	return options
}

func (o option) names() []string {
	if o.short == "" {
		return []string{"--" + o.long}
	}
	return []string{"-" + o.short, "--" + o.long}
}

func (o option) takesPath() bool { return o.value == "FILE" || o.value == "PATH" || o.value == "DIR" }

func manualPage() string {
	var b strings.Builder
	fmt.Fprintf(&b, ".\\\" %s\n.TH CCOMPRESS 1 \"\" ccompress\n", generatedNotice)
	fmt.Fprintf(&b, ".SH NAME\nccompress \\- %s\n.SH SYNOPSIS\n.nf\n", roff(mainCommand.summary))
	for _, c := range append([]*command{mainCommand}, subcommands...) {
		b.WriteString(roff(c.synopsis()) + "\n")
	}
	b.WriteString(".fi\n.SH EXAMPLES\n" + manualExamples(mainCommand))
	b.WriteString(".SH DESCRIPTION\n" + manualDetails(mainCommand))
	b.WriteString(".SH OPTIONS\n" + manualOptions(mainCommand))
	b.WriteString(".SH SUBCOMMANDS\nA subcommand counts only as the first argument.\n")
	for _, c := range subcommands {
		fmt.Fprintf(&b, ".SS %s\n%s%s.\n", c.invocation(), strings.ToUpper(c.summary[:1]), roff(c.summary[1:]))
		b.WriteString(manualExamples(c) + manualDetails(c) + manualOptions(c))
	}
	b.WriteString(`.SH ENVIRONMENT
.TP
.B CCOMPRESS_ENGINE
The engine to run when \-\-engine is not given.
.TP
.B XDG_DATA_HOME
Copies of engines are kept in ccompress/engines under this directory, by default \(ti/.local/share.
.TP
.B TMPDIR
Holds an archive that is piped to \-l, \-\-games or \-\-salvage, or from \-\-verify.
.SH SEE ALSO
.BR gzip (1),
.BR xz (1),
.BR zstd (1),
.BR stockfish (6)
`)
	return b.String()
}

func manualExamples(c *command) string {
	var b strings.Builder
	for _, e := range c.examples {
		fmt.Fprintf(&b, ".TP\n\\fB%s\\fR\n%s\n", roff(e.line), roff(e.effect))
	}
	return b.String()
}

// manualDetails keeps the layout of a paragraph that has indented lines.
func manualDetails(c *command) string {
	var b strings.Builder
	for paragraph := range strings.SplitSeq(strings.TrimSpace(c.details), "\n\n") {
		if strings.Contains("\n"+paragraph, "\n ") {
			fmt.Fprintf(&b, ".PP\n.nf\n%s\n.fi\n", roff(paragraph))
		} else if paragraph != "" {
			fmt.Fprintf(&b, ".PP\n%s\n", roff(paragraph))
		}
	}
	return b.String()
}

func manualOptions(c *command) string {
	var b strings.Builder
	for _, o := range optionsOf(c) {
		fmt.Fprintf(&b, ".TP\n\\fB%s\\fR", roff(strings.Join(o.names(), ", ")))
		if o.value != "" {
			fmt.Fprintf(&b, " \\fI%s\\fR", roff(o.value))
		}
		fmt.Fprintf(&b, "\n%s\n", roff(o.usage))
	}
	return b.String()
}

// roff escapes text, so that it can be copied from the page to a shell.
func roff(text string) string {
	escaper := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n.", "\n\\&.")
	return escaper.Replace("\n" + text)[1:]
}

func subcommandNames() (names []string) {
	for _, c := range subcommands {
		names = append(names, c.name)
	}
	return names
}

// mainLast is the order for a shell's case statement, where the main job is the default.
func mainLast() []*command { return append(slices.Clone(subcommands), mainCommand) }

func casePattern(c *command) string {
	if c == mainCommand {
		return "*"
	}
	return c.name
}

func bashCompletion() string {
	var cases strings.Builder
	for _, c := range mainLast() {
		var all, free []string
		fmt.Fprintf(&cases, "\t%s)\n\t\tcase $previous in\n", casePattern(c))
		for _, o := range optionsOf(c) {
			all = append(all, o.names()...)
			switch {
			case o.choices != nil:
				fmt.Fprintf(&cases, "\t\t--%s) choices='%s' ;;\n", o.long, strings.Join(o.choices, " "))
			case o.value != "" && !o.takesPath():
				free = append(free, o.names()...)
			}
		}
		if free != nil {
			fmt.Fprintf(&cases, "\t\t%s) return ;;\n", strings.Join(free, "|"))
		}
		fmt.Fprintf(&cases, "\t\tesac\n\t\toptions='%s'\n\t\t;;\n", strings.Join(all, " "))
	}
	return fmt.Sprintf(`# %s

_ccompress() {
	local word=$2 previous=$3 options choices= reply
	COMPREPLY=()
	if [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD-2]}
	fi
	case ${COMP_WORDS[1]} in
%s	esac
	if [[ -n $choices ]]; then
		COMPREPLY=($(compgen -W "$choices" -- "$word"))
	elif [[ $word == -* ]]; then
		COMPREPLY=($(compgen -W "$options" -- "$word"))
	else
		if ((COMP_CWORD == 1)); then
			COMPREPLY=($(compgen -W '%s' -- "$word"))
		fi
		while IFS= read -r reply; do
			COMPREPLY+=("$reply")
		done < <(compgen -f -- "$word")
	fi
}

complete -o filenames -F _ccompress ccompress
`, generatedNotice, &cases, strings.Join(subcommandNames(), " "))
}

func zshCompletion() string {
	var b strings.Builder
	fmt.Fprintf(&b, "#compdef ccompress\n# %s\n\nlocal -a subcommands=(\n", generatedNotice)
	for _, c := range subcommands {
		fmt.Fprintf(&b, "\t%s\n", shellQuote(c.name+":"+c.summary))
	}
	b.WriteString(")\n\nif ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n")
	b.WriteString("\t_describe subcommand subcommands\n\t_files\n\treturn 0\nfi\n\ncase $words[2] in\n")
	for _, c := range mainLast() {
		fmt.Fprintf(&b, "%s)\n", casePattern(c))
		if c != mainCommand {
			b.WriteString("\tshift words\n\t((CURRENT--))\n")
		}
		b.WriteString("\t_arguments -s -S \\\n")
		for _, o := range optionsOf(c) {
			for _, name := range o.names() {
				fmt.Fprintf(&b, "\t\t%s \\\n", shellQuote(zshSpecification(name, o)))
			}
		}
		b.WriteString("\t\t'*:file:_files'\n\t;;\n")
	}
	return b.String() + "esac\n"
}

func zshSpecification(name string, o option) string {
	usage := "[" + strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`, "$", `\$`).Replace(o.usage) + "]"
	if o.value == "" {
		return name + usage
	}
	joiner, completer := "+", " "
	if strings.HasPrefix(name, "--") {
		joiner = "="
	}
	if o.choices != nil {
		completer = "(" + strings.Join(o.choices, " ") + ")"
	} else if o.takesPath() {
		completer = "_files"
	}
	return name + joiner + usage + ":" + o.value + ":" + completer
}

func fishCompletion() string {
	var b strings.Builder
	fmt.Fprintf(&b, `# %s

function __ccompress_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

`, generatedNotice)
	for _, c := range subcommands {
		fmt.Fprintf(&b, "complete -c ccompress -n 'test (count (commandline -opc)) -eq 1' -a %s -d %s\n", c.name, shellQuote(c.summary))
	}
	for _, c := range mainLast() {
		condition := "__ccompress_is " + c.name
		if c == mainCommand {
			condition = "not __ccompress_is " + strings.Join(subcommandNames(), " ")
		}
		b.WriteString("\n")
		for _, o := range optionsOf(c) {
			fmt.Fprintf(&b, "complete -c ccompress -n '%s' -l %s", condition, o.long)
			if o.short != "" {
				b.WriteString(" -s " + o.short)
			}
			switch {
			case o.choices != nil:
				fmt.Fprintf(&b, " -x -a '%s'", strings.Join(o.choices, " "))
			case o.takesPath():
				b.WriteString(" -r")
			case o.value != "":
				b.WriteString(" -x")
			}
			fmt.Fprintf(&b, " -d %s\n", shellQuote(o.usage))
		}
	}
	return b.String()
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
