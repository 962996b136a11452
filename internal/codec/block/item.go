package block

import (
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/pgn"
)

// A kind is a type of item. The commonest come first, as they are the quickest to code.
type kind uint8

const (
	moveItem        kind = iota // a legal move; in the main line, also a null move
	numberItem                  // the move number that is due
	commentItem                 // with both its braces
	signItem                    // a suffix, a NAG, or any other short word
	closeItem                   // )
	openItem                    // (
	wordItem                    // a move that cannot be played
	tagItem                     // in a header
	resultItem                  // in any spelling
	endItem                     // stands after a section's last item
	renumberItem                // a move number that is not due
	nullItem                    // a null move in a variation
	lineCommentItem             // from ; or %
	textItem                    // anything else
	kinds           = iota
)

// itemKinds holds each token's kind until the reader has had a closer look.
var itemKinds = [...]kind{
	pgn.Text:        textItem,
	pgn.Tag:         tagItem,
	pgn.Number:      numberItem,
	pgn.Move:        wordItem,
	pgn.Glyph:       signItem,
	pgn.Comment:     commentItem,
	pgn.LineComment: lineCommentItem,
	pgn.Open:        openItem,
	pgn.Close:       closeItem,
	pgn.Result:      resultItem,
}

// An item is a token that is not white space. The space before it is its gap.
type item struct {
	start, end uint32
	move       board.Move
	kind       kind
	respelled  bool // the move is not in standard algebraic notation
}

func (it *item) in(text []byte) []byte { return text[it.start:it.end] }
