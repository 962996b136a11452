package game

import (
	"bytes"
	"errors"
	"math"
	"time"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/ascii"
)

// NoClock stands for a clock that was not recorded.
const NoClock = -1

// maxClock is the most milliseconds that a time.Duration holds.
const maxClock = math.MaxInt64 / int64(time.Millisecond)

// ErrBadClock is in the Err of one of [StrictGames] whose clock cannot be read.
var ErrBadClock = errors.New("not h:mm:ss")

// An Eval is an engine's opinion, from White's side. The zero Eval is a gap.
type Eval struct {
	Kind  EvalKind
	Value int32
}

// An EvalKind is the unit of an [Eval].
type EvalKind uint8

const (
	NoEval     EvalKind = iota
	Centipawns          // hundredths of a pawn
	Mate                // moves until mate, negative if Black gives it
)

// An annotation is what one comment says in numbers.
type annotation struct {
	clock    int64
	eval     Eval
	badClock []byte // the value of a clock command that cannot be read
}

// readComment takes a comment with or without its braces.
func readComment(text []byte, mover board.Color) annotation {
	a := annotation{clock: NoClock}
	if text = skipSpace(bytes.TrimPrefix(text, []byte("{"))); len(text) > 0 && text[0] != '[' {
		a.readEngineReport(text, mover)
	}
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '[' && text[i+1] == '%' {
			text, i = a.readCommand(text[i+2:]), -1
		}
	}
	return a
}

// readCommand reads what follows "[%", and returns the text after what it read.
func (a *annotation) readCommand(text []byte) (rest []byte) {
	var clock int64
	switch {
	case ascii.HasPrefix(text, "clkc") && endsName(text[4:]):
		text = skipSpace(text[4:])
		if clock, rest = cutDecimal(text, 0); clock > 0 {
			clock *= 10
		}
	case ascii.HasPrefix(text, "clk") && endsName(text[3:]):
		text = skipSpace(text[3:])
		clock, rest = cutClock(text)
	case ascii.HasPrefix(text, "eval") && endsName(text[4:]):
		if eval := readEvalCommand(skipSpace(text[4:])); eval.Kind != NoEval {
			a.eval = eval
		}
		return text[4:]
	default:
		return text
	}
	if rest = skipSpace(rest); clock >= 0 && clock <= maxClock && ascii.HasPrefix(rest, "]") {
		a.clock = clock
	} else {
		a.badClock, _, _ = bytes.Cut(text[:min(len(text), 64)], []byte("]"))
	}
	return rest
}

func endsName(text []byte) bool { return len(text) == 0 || !ascii.IsLetter(text[0]) }

// cutClock reads h:mm:ss.f, mm:ss or ss as milliseconds, or gives -1.
func cutClock(text []byte) (milliseconds int64, rest []byte) {
	if len(text) > 7 && text[1] == ':' && text[4] == ':' && text[7] == ']' { // most clocks
		h, m10, m, s10, s := text[0]-'0', text[2]-'0', text[3]-'0', text[5]-'0', text[6]-'0'
		if max(h, m10, m, s10, s) < 10 {
			return 1000 * (3600*int64(h) + 600*int64(m10) + 60*int64(m) + 10*int64(s10) + int64(s)), text[7:]
		}
	}
	for range 3 {
		part, rest := cutDecimal(text, 3)
		if part < 0 {
			break
		}
		if milliseconds = 60*milliseconds + part; !ascii.HasPrefix(rest, ":") {
			return milliseconds, rest
		}
		text = rest[1:]
	}
	return -1, text
}

// cutDecimal reads a number without a sign, rounded to units of so many decimal
// places, or gives -1.
func cutDecimal(text []byte, places int) (value int64, rest []byte) {
	const maxDigits = 9
	i := 0
	for ; i < len(text) && ascii.IsDigit(text[i]); i++ {
		value = 10*value + int64(text[i]-'0')
	}
	if i == 0 || i > maxDigits {
		return -1, text
	}
	var fraction []byte
	if rest = text[i:]; ascii.HasPrefix(rest, ".") {
		for i = 1; i < len(rest) && ascii.IsDigit(rest[i]); i++ {
		}
		fraction, rest = rest[1:i], rest[i:]
	}
	for i := range places {
		if value *= 10; i < len(fraction) {
			value += int64(fraction[i] - '0')
		}
	}
	if places < len(fraction) && fraction[places] >= '5' {
		value++
	}
	return value, rest
}

// readEvalCommand reads 0.31, #-2 or 0.31,20 with a depth. ChessBase writes the
// last as 31,20.
func readEvalCommand(text []byte) Eval {
	eval, rest := cutScore(text)
	if eval.Kind == Centipawns && ascii.HasPrefix(rest, ",") && bytes.IndexByte(text[:len(text)-len(rest)], '.') < 0 {
		eval.Value /= 100
	}
	if rest = skipSpace(rest); !ascii.HasPrefix(rest, "]") && !ascii.HasPrefix(rest, ",") && !ascii.HasPrefix(rest, "/") {
		return Eval{}
	}
	return eval
}

// cutScore reads pawns, #moves or Mplies, with a sign before or after the letter.
func cutScore(text []byte) (_ Eval, rest []byte) {
	sign, unit := int64(1), byte(0)
	for i := 0; i < 2 && len(text) > 0 && !ascii.IsDigit(text[0]); i, text = i+1, text[1:] {
		switch text[0] {
		case '-':
			sign = -1
		case '#', 'M':
			unit = text[0]
		case '+':
		default:
			return Eval{}, text
		}
	}
	kind, places := Centipawns, 2
	if unit != 0 {
		kind, places = Mate, 0
	}
	value, rest := cutDecimal(text, places)
	if value < 0 || value > math.MaxInt32 {
		return Eval{}, text
	}
	if unit == 'M' {
		value = (value + 1) / 2
	}
	return Eval{kind, int32(sign * value)}, rest
}

// readEngineReport reads what match runners write. That of cutechess and
// fastchess is "+0.31/12 0.5s", with a score from the mover's side and a depth.
// Fields may follow: tl is the time left, and wv TCEC's score from White's side.
func (a *annotation) readEngineReport(text []byte, mover board.Color) {
	eval, rest := cutScore(text)
	isScore := eval.Kind == Mate || bytes.IndexByte(text[:len(text)-len(rest)], '.') >= 0
	if eval.Kind != NoEval && isScore && len(rest) > 1 && rest[0] == '/' && ascii.IsDigit(rest[1]) {
		if a.eval = eval; mover == board.Black {
			a.eval.Value = -eval.Value
		}
	}
	for rest := text; ; {
		i := bytes.IndexByte(rest, '=')
		if i < 0 {
			return
		}
		name := rest[:i]
		if rest = rest[i+1:]; i < 2 || i > 2 && name[i-3] > ' ' && name[i-3] != ',' {
			continue
		}
		switch string(name[i-2:]) {
		case "tl":
			if left, unit := cutDecimal(rest, 3); ascii.HasPrefix(unit, "s") {
				a.clock = left
			} else if left >= 0 && ascii.HasPrefix(unit, ":") {
				if left, _ = cutClock(rest); left <= maxClock {
					a.clock = left
				}
			} else if left >= 0 {
				a.clock = left / 1000
			}
		case "wv":
			a.eval, _ = cutScore(rest)
		}
	}
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
