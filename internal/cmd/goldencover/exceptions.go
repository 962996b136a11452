package main

import (
	"fmt"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
)

// exceptions are the lines of the file of exceptions. Blank lines part it into
// groups, and each group starts with a comment that gives its reason. An entry is
// one of:
//
//	Type.method: if x > 0   a branch that is missed
//	Type.method             all of a function, missed or not
//	engine/pool*.go         all of some files, by package name and file name
//
// What follows " // " on an entry's line is a remark.
type exceptions []string

func parseExceptions(text string) exceptions {
	return strings.Split(strings.TrimSpace(text), "\n")
}

func (list exceptions) String() string { return strings.Join(list, "\n") + "\n" }

// entryOf returns the entry on a line, or "".
func entryOf(line string) string {
	if strings.HasPrefix(line, "#") {
		return ""
	}
	entry, _, _ := strings.Cut(line, " // ")
	return strings.TrimSpace(entry)
}

// A report is what remains of the branches once the exceptions are applied.
type report struct {
	taken, excepted int
	missed          []branch
	stale           []string // entries that apply to nothing
	unexplained     []string // entries with no reason above them
}

func (list exceptions) apply(branches []branch) (r report) {
	used := map[string]bool{}
	for _, b := range branches {
		i := slices.IndexFunc(list, func(line string) bool { return b.isExceptedBy(entryOf(line)) })
		switch {
		case b.taken:
			r.taken++
		case i >= 0:
			r.excepted++
		default:
			r.missed = append(r.missed, b)
		}
		if i >= 0 {
			used[entryOf(list[i])] = true
		}
	}
	hasReason := false
	for _, line := range list {
		switch entry := entryOf(line); {
		case entry == "":
			hasReason = line != ""
		case !used[entry]:
			r.stale = append(r.stale, entry)
		case !hasReason:
			r.unexplained = append(r.unexplained, line)
		}
	}
	return r
}

func (b branch) isExceptedBy(entry string) bool {
	inFile, _ := path.Match(entry, b.file)
	return inFile || entry == b.function || entry == b.key() && !b.taken
}

func (r report) passes() bool { return len(r.missed)+len(r.stale)+len(r.unexplained) == 0 }

// String gives each missed branch as a line that can be pasted among the exceptions.
func (r report) String() string {
	var text strings.Builder
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "# %s\n%s\n", heading, exceptions(lines))
		}
	}
	section("Missed, and not listed:", linesFor(r.missed))
	section("Listed, but taken or gone:", r.stale)
	section("Listed without a reason:", r.unexplained)
	fmt.Fprintf(&text, "%d branches taken, %d excepted, %d missed\n", r.taken, r.excepted, len(r.missed))
	return text.String()
}

func linesFor(branches []branch) (lines []string) {
	for _, b := range branches {
		lines = append(lines, fmt.Sprintf("%s // %s:%d", b.key(), b.file, b.line))
	}
	return lines
}

// renewed returns the list with each stale entry renamed or dropped, and the
// other missed branches at its end, where they lack a reason.
func (list exceptions) renewed(r report) (next exceptions) {
	missed := slices.Clone(r.missed)
	for _, line := range list {
		entry := entryOf(line)
		if !slices.Contains(r.stale, entry) {
			next = append(next, line)
		} else if i := slices.IndexFunc(missed, func(b branch) bool { return b.newNameFor(entry) != "" }); i >= 0 {
			renamed := missed[i].newNameFor(entry)
			next = append(next, strings.Replace(line, entry, renamed, 1))
			missed = slices.DeleteFunc(missed, func(b branch) bool { return b.isExceptedBy(renamed) })
		}
	}
	if len(missed) > 0 {
		next = append(append(next, ""), linesFor(missed)...)
	}
	return next
}

// newNameFor returns what an entry should become, if it would name the branch but
// for a renaming of its function or within its condition. Otherwise it returns "".
func (b branch) newNameFor(entry string) string {
	function, text, isBranch := strings.Cut(entry, ": ")
	sameFunction := strings.EqualFold(withoutReceiver(function), withoutReceiver(b.function))
	hasCondition := strings.ContainsAny(text, "(.=<>[")
	switch {
	case sameFunction && !isBranch:
		return b.function
	case sameFunction && withoutNames(text) == withoutNames(b.text), hasCondition && text == b.text:
		return b.key()
	}
	return ""
}

func withoutReceiver(function string) string { return function[strings.Index(function, ".")+1:] }

var name = regexp.MustCompile(`[A-Za-z_][\w.]*`)

func withoutNames(text string) string {
	return name.ReplaceAllStringFunc(text, func(word string) string {
		if token.IsKeyword(word) || word == "unless" || word == "nil" {
			return word
		}
		return "_"
	})
}
