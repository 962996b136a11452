package block

import (
	"bytes"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A speller is the state of the model of spelling. It serves only the games in
// which some move is not in standard algebraic notation.
type speller struct {
	games history // was a move not standard?

	// Were the moves standard, up to their endings? Of all, and by class.
	all     history
	byPiece [pieceClasses]history
	bySort  [sorts]history

	options [fields][sorts]memory
	usual   spelling // the last option of each field that was not standard

	endings     [checks]history // were they standard?
	lastEndings [checks]memory

	san []byte
}

// A moveClass holds what a dialect's rules may depend on.
type moveClass struct {
	piece uint64 // a board.Kind, or one of the classes below
	sort  uint64 // 1 for a pawn, and 2 more for a capture
	check uint64 // none, check or mate
}

const (
	nullClass     = uint64(board.NoKind)
	castlingClass = uint64(board.King) + iota
	promotionClass
	pieceClasses

	sorts  = 4
	checks = 3
)

func (n *notation) class() moveClass {
	c := moveClass{
		piece: uint64(n.piece),
		sort:  boolBit(n.piece == board.Pawn) | boolBit(n.captures)<<1,
		check: uint64(len(n.check)) + boolBit(string(n.check) == "#"),
	}
	switch {
	case n.move == board.NullMove:
		c.piece = nullClass
	case n.move.IsCastling():
		c.piece = castlingClass
	case n.move.Promotion() != board.NoKind:
		c.piece = promotionClass
	}
	return c
}

// codeSpelling codes how a move with the given standard text is written.
func (m *textModel) codeSpelling(move board.Move, san, word []byte) {
	n := newNotation(move, san)
	var s spelling
	ending := n.check
	if !m.decoding && !bytes.Equal(san, word) {
		ending, _ = n.match(word, &s, &m.speller.usual, 0)
	}
	class := n.class()
	if m.codeStandard(s == spelling{}, class) {
		write(m, san[:len(san)-len(n.check)])
	} else if m.codeFields(&n, &s, class); m.decoding {
		m.out = n.appendSpelled(m.out, &s)
	}
	m.codeEnding(ending, n.check, class)
}

func (m *textModel) codeStandard(standard bool, class moveClass) bool {
	sp := &m.speller
	piece, sort := &sp.byPiece[class.piece], &sp.bySort[class.sort]
	standard = m.mix.Flag(m.c, standardKind, standard,
		class.piece<<2|class.sort,
		mix.Hash(uint64(*piece), uint64(*sort)),
		mix.Hash(uint64(*piece), class.piece),
		mix.Hash(uint64(*sort), class.sort, boolBit(*piece == 0), boolBit(class.piece == castlingClass)),
		mix.Hash(uint64(sp.all), boolBit(*piece == 0), boolBit(*sort == 0), uint64(sp.usual[pieceField])))
	sp.all.add(standard)
	piece.add(standard)
	if class.piece != castlingClass {
		sort.add(standard)
	}
	return standard
}

func (m *textModel) codeFields(n *notation, s *spelling, class moveClass) {
	sp := &m.speller
	var earlier uint64 // the options so far
	for f := range fields {
		options := n.options(s, f)
		if options == 1 {
			continue
		}
		// A sort of move that is new takes after the others.
		memory := &sp.options[f][class.sort]
		if memory.repeats == 0 && (f == promotedField || class.sort&1 == 0) {
			memory.last = max(sp.usual[f], sp.usual[pieceField]*uint8(boolBit(f == promotedField)))
		}
		option := m.codeRecurring(fieldKind, int(s[f]), situation{
			memory: memory,
			id:     uint64(f)*sorts + class.sort,
			clues:  [2]uint64{class.piece, mix.Hash(uint64(sp.usual[f]), earlier)},
		})
		s[f] = uint8(max(option, 0) % options)
		memory.note(int(s[f]))
		earlier = earlier<<8 | uint64(s[f])
		if s[f] != 0 {
			sp.usual[f] = s[f]
		}
	}
}

// codeEnding codes what follows a move's last field, which in SAN is its sign of check.
func (m *textModel) codeEnding(ending, check []byte, class moveClass) {
	sp := &m.speller
	past := &sp.endings[class.check]
	standard := m.mix.Flag(m.c, endingKind, bytes.Equal(ending, check),
		class.check, class.check<<8|uint64(*past), mix.Hash(class.check, uint64(sp.endings[1]), uint64(sp.all)))
	past.add(standard)
	if standard {
		write(m, check)
		return
	}
	write(m, m.codeEntry(&m.layout.words, ending, situation{memory: &sp.lastEndings[class.check], id: kinds*wordSituations + class.check}))
}
