package tags

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/ascii"
)

// A moveRun is a part of a game's main line, as the name of an opening ends in
// it: ", 6.Be3 e5" or ": 1... c5".
type moveRun struct {
	start, plies int
	separator    int  // an index in runSeparators
	spaced       bool // a space follows each move number
}

// runSeparators are what may come between a stem and its moves.
var runSeparators = [...]string{", ", ": ", " ", ""}

// lineMoves holds a main line in SAN.
type lineMoves struct {
	san   []string
	first int // the ply of the first move, where White's first in a game is 2
}

func newLineMoves(facts *Facts) *lineMoves {
	position := *facts.Start
	l := &lineMoves{first: 2*position.MoveNumber() + int(position.Turn())}
	var text []byte
	for _, m := range facts.Moves {
		text = append(position.PlaySAN(text, m), ' ')
	}
	l.san = strings.Fields(string(text))
	return l
}

func (l *lineMoves) appendRun(dst []byte, run moveRun) []byte {
	dst = append(dst, runSeparators[run.separator]...)
	for i, san := range l.san[run.start:][:run.plies] {
		if i > 0 {
			dst = append(dst, ' ')
		}
		if ply := l.first + run.start + i; i == 0 || ply%2 == 0 {
			dst = append(strconv.AppendInt(dst, int64(ply/2), 10), "..."[:1+ply%2*2]...)
			if run.spaced {
				dst = append(dst, ' ')
			}
		}
		dst = append(dst, san...)
	}
	return dst
}

// cutRun splits a name into its stem and the longest run of the line's moves
// that it ends in. Only an encoder's choices depend on it.
func (l *lineMoves) cutRun(name string) (stem string, best moveRun) {
	stem = name
	var text []byte
	for end := len(l.san); end > 0 && best.plies == 0; end-- {
		if !strings.HasSuffix(name, l.san[end-1]) {
			continue
		}
		for start := end - 1; start >= 0 && len("e4 ")*(end-start) <= len(name) && strings.Contains(name, l.san[start]); start-- {
			for _, spaced := range []bool{true, false} {
				run := moveRun{start, end - start, len(runSeparators) - 1, spaced}
				text = l.appendRun(text[:0], run)
				if before, ok := strings.CutSuffix(name, string(text)); ok {
					run.separator = slices.IndexFunc(runSeparators[:], func(s string) bool { return strings.HasSuffix(before, s) })
					stem, best = strings.TrimSuffix(before, runSeparators[run.separator]), run
				}
			}
		}
	}
	return stem, best
}

// wordClass tells the end of a name, a plain word, a move of the line, and what
// looks like some other move.
func (l *lineMoves) wordClass(word string) uint64 {
	move := word[strings.LastIndexAny(word, separators+".")+1:]
	switch {
	case word == "":
		return 0
	case slices.Contains(l.san, move):
		return 1
	case move != "" && ascii.IsDigit(move[len(move)-1]) || strings.Contains(word, "."):
		return 2
	}
	return 3
}
