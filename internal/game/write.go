package game

import (
	"fmt"
	"strings"
	"time"

	"github.com/ccompress/ccompress/board"
)

// MainLinePGN writes a main line on one line, below the tags of any set-up. The
// FEN is valid, or "" for the normal start, and the moves are in SAN. Clocks is
// empty, or has one for each move, negative for a gap.
func MainLinePGN(fen string, moves []string, clocks []time.Duration, result string) string {
	start, tags := board.Start(), ""
	if fen != "" {
		if start, _ = board.ParseFEN(fen); start.Chess960() {
			tags = "[Variant \"Chess960\"]\n"
		}
		tags += fmt.Sprintf("[SetUp \"1\"]\n[FEN %q]\n\n", fen)
	}
	var words []string
	interrupted := true
	for i, move := range moves {
		ply := int(start.Turn()) + i
		if number := start.MoveNumber() + ply/2; ply%2 == 0 {
			words = append(words, fmt.Sprintf("%d.", number))
		} else if interrupted {
			words = append(words, fmt.Sprintf("%d...", number))
		}
		words = append(words, move)
		if interrupted = len(clocks) > 0 && clocks[i] >= 0; interrupted {
			words = append(words, "{ [%clk "+formatClock(clocks[i])+"] }")
		}
	}
	if result != "" {
		words = append(words, result)
	}
	return tags + strings.Join(words, " ")
}

func formatClock(left time.Duration) string {
	fraction := strings.TrimRight(fmt.Sprintf(".%03d", left.Milliseconds()%1000), ".0")
	seconds := int64(left / time.Second)
	return fmt.Sprintf("%d:%02d:%02d%s", seconds/3600, seconds/60%60, seconds%60, fraction)
}
