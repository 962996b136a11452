// Package block turns a block of a PGN file into a payload, and back. Any bytes
// come back exactly; what is chess is coded as chess.
//
// A [Cutter] makes the blocks, and [Encode] and [Decode] code each on its own.
// docs/blocks.md describes the payload. [ParseGame] and [Games] give games as
// the models read them, and [Priors] makes the tables that the models start from.
package block

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/tags"
)

var errDamaged = errors.New("the payload does not decode to its block")

// streams are the parts of a payload that is not stored. Each can be decoded
// for the first games alone.
type streams struct{ heads, mainLines, rest []byte }

func (s streams) payload() []byte {
	payload := binary.AppendUvarint(nil, storedMark+1+uint64(len(s.heads)))
	payload = binary.AppendUvarint(payload, uint64(len(s.mainLines)))
	return append(append(append(payload, s.heads...), s.mainLines...), s.rest...)
}

func splitPayload(payload []byte) (s streams, err error) {
	heads, n := binary.Uvarint(payload)
	if n <= 0 {
		return s, errDamaged
	}
	heads, payload = heads-storedMark-1, payload[n:]
	mainLines, n := binary.Uvarint(payload)
	if n <= 0 {
		return s, errDamaged
	}
	if payload = payload[n:]; heads > uint64(len(payload)) || mainLines > uint64(len(payload))-heads {
		return s, errDamaged
	}
	return streams{payload[:heads], payload[heads:][:mainLines], payload[heads+mainLines:]}, nil
}

// codeEncoding codes the first value of the heads.
func codeEncoding(c *coder.Coder, e encoding) encoding {
	weights := [encodings]uint32{bytewise: 62, utf16LE: 1, utf16BE: 1}
	return encoding(c.Weighted(int(e), weights[:], 64))
}

// A game is what the three streams say of one game.
type game struct {
	head     *tags.Summary
	mainLine moves.Coded
	badSetUp bool

	// What an encoder has read.
	section   section
	tags      []tags.Tag
	final     board.Position
	respelled bool
}

func mainLines(games []game) []*moves.Game {
	lines := make([]*moves.Game, len(games))
	for i := range games {
		lines[i] = &games[i].mainLine.Game
	}
	return lines
}

// Encode returns the payload of a block, which it uses up: only Text and Starts
// remain valid. The errors are those of ctx and of the codec.
func Encode(ctx context.Context, codec moves.Codec, b *Block) ([]byte, Stats, error) {
	if !isNoise(b.Text) {
		e := newEncoder(ctx, codec, b)
		payload, err := e.encode()
		if err != nil || len(payload) <= len(b.Text) {
			return payload, e.stats, err
		}
	}
	payload, stats := Store(b)
	return payload, stats, nil
}

// An encoder makes the payload of one block.
type encoder struct {
	codec moves.Codec
	block *Block
	text  *textModel
	lead  game // what comes before the first game
	games []game
	stats Stats
}

func newEncoder(ctx context.Context, codec moves.Codec, b *Block) *encoder {
	return &encoder{codec: codec, block: b, text: newTextModel(ctx, coder.NewEncoder(), codec, len(b.Text))}
}

func (e *encoder) encode() ([]byte, error) {
	var s streams
	s.heads = e.encodeHeads()
	if len(e.games) > 0 {
		stream, coded, cost, err := e.codec.EncodeBlock(e.text.ctx, mainLines(e.games))
		if err != nil {
			return nil, err
		}
		s.mainLines, e.stats.MoveBits = stream, cost.Choices
		for i := range coded {
			e.games[i].mainLine = coded[i]
		}
	}
	e.text.codeSection(&e.lead)
	var repeats repeats
	for i := range e.games {
		original, ok := repeats.original(i, &e.games[i].mainLine.Game)
		if !ok || !repeats.code(e.text.c, bytes.Equal(e.block.game(i), e.block.game(original))) {
			e.text.codeSection(&e.games[i])
		}
	}
	if e.text.err != nil {
		return nil, e.text.err
	}
	s.rest = e.text.c.Finish()
	payload := s.payload()
	e.account(s, len(payload))
	return payload, nil
}

// encodeHeads reads the block's games, and returns the first stream.
func (e *encoder) encodeHeads() []byte {
	c := coder.NewEncoder()
	codeEncoding(c, e.block.encoding)
	lead, sections := e.block.sections()
	readLead(&lead, e.block.continues)
	e.lead, e.games = newLead(lead), make([]game, len(sections))
	var r reader
	for i := range sections {
		g := &e.games[i]
		g.section = sections[i]
		g.tags = r.readTags(&g.section)
		g.head = e.text.tags.BeforeMoves(c, g.tags)
		read := r.readMoves(&g.section, g.head)
		g.mainLine.Game = newMainLine(g.head, read.start)
		g.mainLine.Moves, g.final, g.badSetUp, g.respelled = read.moves, read.final, read.badSetUp, read.respelled
		e.count(&read, g.head)
	}
	return c.Finish()
}

func newLead(s section) game {
	return game{section: s, mainLine: moves.Coded{Game: moves.Game{Start: board.Start()}}}
}

func (e *encoder) count(read *reading, head *tags.Summary) {
	e.stats.Games++
	e.stats.Plies += int64(len(read.moves) - read.nullMoves)
	e.stats.VariationPlies += int64(read.variationPlies)
	if e.block.splits {
		e.stats.Fallbacks[SplitGame]++
	} else if reason, ok := read.fallback(head); ok {
		e.stats.Fallbacks[reason]++
	}
}

// account shares the payload's size out among the parts.
func (e *encoder) account(s streams, size int) {
	const spentPerByte = 8 * 256
	parts := &e.stats.Parts
	parts[MovesPart], parts[TagsPart] = float64(len(s.mainLines)), float64(len(s.heads))
	left := float64(size)
	for part, spent := range e.text.spent {
		parts[part] = min(parts[part]+float64(spent)/spentPerByte, left)
		left -= parts[part]
	}
	parts[LayoutPart] = left
}

// Decode returns the text of a block of the given size and number of games, up
// to the end of its first n games, and where these start in it. Any payload
// gives a text or an error, but only a checksum can tell that the text is right.
func Decode(ctx context.Context, codec moves.Codec, payload []byte, size, games, n int) (text []byte, starts []int, err error) {
	n = max(min(n, games), 0)
	if len(payload) == 0 || games < 0 || games > min(size, MaxGames) {
		return nil, nil, errDamaged
	}
	if payload[0] == storedMark {
		return unstore(payload[1:], size, games, n)
	}
	s, err := splitPayload(payload)
	if err != nil {
		return nil, nil, err
	}
	m := newTextModel(ctx, coder.NewDecoder(s.rest), codec, size)
	heads := coder.NewDecoder(s.heads)
	encoding := codeEncoding(heads, bytewise)
	list, err := decodeHeads(heads, m.tags, n)
	if err == nil && n > 0 {
		const shortestMove = len("e4")
		var coded []moves.Coded
		coded, err = codec.DecodeBlock(ctx, s.mainLines, mainLines(list), size/shortestMove)
		for i := range coded {
			list[i].mainLine = coded[i]
		}
	}
	if err != nil {
		return nil, nil, err
	}

	text, starts = make([]byte, 0, size), make([]int, n)
	lead := newLead(section{})
	text = encoding.appendEncoded(text, m.codeSection(&lead))
	var repeats repeats
	for i := 0; i < n && m.err == nil; i++ {
		starts[i] = len(text)
		if original, ok := repeats.original(i, &list[i].mainLine.Game); ok && repeats.code(m.c, false) {
			text = append(text, text[starts[original]:starts[original+1]]...)
		} else {
			text = encoding.appendEncoded(text, m.codeSection(&list[i]))
		}
		if len(text) > size || len(text) == starts[i] {
			m.fail(errDamaged)
		}
	}
	if len(text) > size || (len(text) == size) != (n == games) {
		m.fail(errDamaged)
	}
	if m.err != nil {
		return nil, nil, m.err
	}
	return text, starts, nil
}

func decodeHeads(c *coder.Coder, model *tags.Coder, n int) ([]game, error) {
	games := make([]game, n)
	for i := range games {
		head := model.BeforeMoves(c, nil)
		if err := model.Err(); err != nil {
			return nil, err
		}
		start, err := startOf(head)
		games[i] = game{head: head, mainLine: moves.Coded{Game: newMainLine(head, start)}, badSetUp: err != nil}
	}
	return games, nil
}
