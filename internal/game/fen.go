package game

import (
	"cmp"
	"strings"

	"github.com/ccompress/ccompress/internal/ascii"
)

// StandardFEN returns a FEN without what some programs add to one: the counts
// of checks of Three-check, and the operations of EPD, of which hmvc and fmvn
// become its counters. What it does not understand, it leaves for the parser of
// FENs to refuse.
//
// Format 2 freezes it: an archive's FEN tags are read with it.
func StandardFEN(text string) string {
	const positionFields = 4
	before, _, hasOperations := strings.Cut(text, ";")
	fields := strings.Fields(before)
	if len(fields) < positionFields {
		return text
	}
	standard, rest := fields[:positionFields:positionFields], fields[positionFields:]
	for ; len(rest) > 0 && !isOpcode(rest[0]); rest = rest[1:] {
		if !isCheckCount(rest[0]) {
			standard = append(standard, rest[0])
		}
	}
	if len(rest) > 0 || hasOperations {
		operations := text[len(before):]
		quietPlies, moveNumber := counters(strings.Join(rest, " ") + operations)
		if len(standard) == positionFields && quietPlies+moveNumber != "" {
			standard = append(standard, cmp.Or(quietPlies, "0"), cmp.Or(moveNumber, "1"))
		}
	}
	return strings.Join(standard, " ")
}

func isOpcode(field string) bool { return len(field) > 1 && ascii.IsLetter(field[0]) }

// isCheckCount takes both +1+0, the checks given, and 2+3, those that remain.
func isCheckCount(field string) bool {
	field = strings.TrimPrefix(field, "+")
	return len(field) == 3 && ascii.IsDigit(field[0]) && field[1] == '+' && ascii.IsDigit(field[2])
}

// counters returns the operands of hmvc and fmvn among the operations of EPD.
func counters(operations string) (quietPlies, moveNumber string) {
	var unquoted strings.Builder
	for i, part := range strings.Split(operations, `"`) {
		if i%2 == 0 {
			unquoted.WriteString(part)
		}
	}
	for operation := range strings.SplitSeq(unquoted.String(), ";") {
		switch words := strings.Fields(operation); {
		case len(words) != 2:
		case words[0] == "hmvc":
			quietPlies = words[1]
		case words[0] == "fmvn":
			moveNumber = words[1]
		}
	}
	return quietPlies, moveNumber
}
