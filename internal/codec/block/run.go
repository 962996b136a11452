package block

import (
	"strconv"

	"github.com/ccompress/ccompress/board"
)

// Most games have nothing in their main line but moves in SAN, and a number
// before each of White's. One flag after the first move says so, and stands for
// the shapes of all the others: they are a run.

// mayStartRun reports whether a run may follow the item that was just coded.
func (m *textModel) mayStartRun(s *shape) bool {
	return m.played == 1 && s.kind == moveItem && m.depth == 0 && len(m.game.Moves) > 1 && !m.respelled &&
		(s.gap == " " || s.gap == "")
}

// codeRun codes whether the rest of the main line is a run in which a number is
// followed by gap. If so, it returns how many items that is; they come from
// s.items[first] on.
func (m *textModel) codeRun(s *section, first int, gap string) (items int) {
	moves := m.game.Moves[m.played:]
	if !m.decoding {
		items = runLength(s, first, len(moves), m.line.ply, gap)
	}
	isRun := m.codeStyleFlag(runStyle, items > 0, uint64(m.layout.runs))
	if m.layout.runs.add(isRun); !isRun {
		return 0
	}
	if m.decoding {
		m.out = appendRun(m.out, &m.position, moves, m.line.ply, gap)
	}
	m.played += len(moves)
	m.line.ply += int64(len(moves))
	m.line.quiet += int32(len(moves))
	m.annotation = unannotated
	return items
}

// runLength returns how many items make a run of so many moves, or 0 if they do not.
func runLength(s *section, first, moves int, ply int64, gap string) int {
	text, items, at := s.text, s.items[first:], s.items[first-1].end
	for ; moves > 0; moves, ply = moves-1, ply+1 {
		if len(items) == 0 || items[0].start != at+1 || text[at] != ' ' {
			return 0
		}
		if ply&1 == 0 {
			number := items[0].in(text)
			value, digits := leadingNumber(number)
			if items[0].kind != numberItem || value != ply/2 || string(number[digits:]) != "." ||
				len(items) == 1 || !sameText(gap, text[items[0].end:items[1].start]) {
				return 0
			}
			items = items[1:]
		}
		if items[0].kind != moveItem {
			return 0
		}
		at, items = items[0].end, items[1:]
	}
	return len(s.items) - first - len(items)
}

// appendRun writes a run, and plays its moves.
func appendRun(dst []byte, position *board.Position, moves []board.Move, ply int64, gap string) []byte {
	for _, move := range moves {
		if dst = append(dst, ' '); ply&1 == 0 {
			dst = append(appendNumber(dst, ply/2), '.')
			if gap != "" {
				dst = append(dst, ' ')
			}
		}
		dst = position.PlaySAN(dst, move)
		ply++
	}
	return dst
}

// appendNumber is quicker than strconv on the numbers of most moves.
func appendNumber(dst []byte, n int64) []byte {
	switch {
	case n < 10:
		return append(dst, '0'+byte(n))
	case n < 100:
		return append(dst, '0'+byte(n/10), '0'+byte(n%10))
	}
	return strconv.AppendInt(dst, n, 10)
}
