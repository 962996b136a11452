package board

import "errors"

// The reasons for which text is not a move of a position.
var (
	ErrNotation  = errors.New("not a move in algebraic notation")
	ErrIllegal   = errors.New("illegal move")
	ErrAmbiguous = errors.New("ambiguous move")
)

// AppendSAN appends a legal move in standard algebraic notation, with its
// check or mate sign. NullMove is written "--".
func (p *Position) AppendSAN(dst []byte, m Move) []byte {
	after := *p
	return after.PlaySAN(dst, m)
}

// PlaySAN is AppendSAN followed by Play, and faster than the two. Format 1
// freezes its spelling: an archive's moves are written with it.
func (p *Position) PlaySAN(dst []byte, m Move) []byte {
	dst = p.appendBareSAN(dst, m)
	p.Play(m)
	switch {
	case !p.InCheck():
		return dst
	case p.HasMoves():
		return append(dst, '+')
	}
	return append(dst, '#')
}

func (p *Position) appendBareSAN(dst []byte, m Move) []byte {
	from, to := m.From(), m.To()
	switch {
	case m == NullMove:
		return append(dst, "--"...)
	case m.IsCastling() && to > from:
		return append(dst, "O-O"...)
	case m.IsCastling():
		return append(dst, "O-O-O"...)
	}
	kind := p.At(from).Kind()
	captures := p.At(to) != NoPiece || m.IsEnPassant()
	if kind != Pawn {
		dst = p.appendOrigin(append(dst, kindLetters[kind]), m)
	} else if captures {
		dst = append(dst, 'a'+byte(from.File()))
	}
	if captures {
		dst = append(dst, 'x')
	}
	dst = to.appendName(dst)
	if promoted := m.Promotion(); promoted != NoKind {
		dst = append(dst, '=', kindLetters[promoted])
	}
	return dst
}

// appendOrigin appends as much of the origin as tells the move from those of
// like pieces to the same square.
func (p *Position) appendOrigin(dst []byte, m Move) []byte {
	from, to := m.From(), m.To()
	piece := p.At(from)
	others := p.Pieces(p.turn, piece.Kind()) &^ from.Bit() & piece.Attacks(to, p.Occupied())
	var rivals Bitboard
	for ; others != 0; others &= others - 1 {
		if p.keepsKingSafe(newMove(others.First(), to)) {
			rivals |= others.First().Bit()
		}
	}
	switch {
	case rivals == 0:
		return dst
	case rivals&from.fileSet() == 0:
		return append(dst, 'a'+byte(from.File()))
	case rivals&from.rankSet() == 0:
		return append(dst, '1'+byte(from.Rank()))
	}
	return from.appendName(dst)
}

// ParseSAN finds the one legal move that text describes. Beside standard
// algebraic notation it takes long algebraic and UCI moves, castling with
// zeros, promotion without "=", and needless, missing or wrong signs of capture
// and check. It does not take NullMove.
func (p *Position) ParseSAN(text []byte) (Move, error) {
	for len(text) > 0 && (text[len(text)-1] == '+' || text[len(text)-1] == '#') {
		text = text[:len(text)-1]
	}
	if len(text) < 2 {
		return NoMove, ErrNotation
	}
	switch string(text) {
	case "O-O", "0-0", "o-o", "OO":
		return p.findCastling(^(p.King(p.turn).Bit() - 1))
	case "O-O-O", "0-0-0", "o-o-o", "OOO":
		return p.findCastling(p.King(p.turn).Bit() - 1)
	}
	d, ok := describe(text)
	if !ok {
		return NoMove, ErrNotation
	}
	return p.find(d)
}

// A description is what a move's text says, before any position is consulted.
type description struct {
	kind, promotion Kind // kind is NoKind if only the origin tells it
	origins         Bitboard
	to              Square
}

var kindByLetter = [256]Kind{'P': Pawn, 'N': Knight, 'B': Bishop, 'R': Rook, 'Q': Queen, 'K': King}

func describe(text []byte) (d description, ok bool) {
	if d.kind = kindByLetter[text[0]]; d.kind != NoKind {
		text = text[1:]
	}
	if last := text[len(text)-1]; !isRank(last) {
		const lowerCase = 'a' - 'A'
		if d.promotion = kindByLetter[last&^lowerCase]; d.promotion < Knight || d.promotion > Queen {
			return d, false
		}
		text = text[:len(text)-1]
		if len(text) > 0 && text[len(text)-1] == '=' {
			text = text[:len(text)-1]
		}
	}
	n := len(text)
	if n < 2 || !isFile(text[n-2]) || !isRank(text[n-1]) {
		return d, false
	}
	d.to, d.origins, text = squareNamed(text[n-2], text[n-1]), ^Bitboard(0), text[:n-2]

	if len(text) > 0 && isFile(text[0]) {
		d.origins, text = fileA<<(text[0]-'a'), text[1:]
	} else if d.kind == NoKind && len(text) == 0 {
		d.origins = d.to.fileSet()
	}
	if len(text) > 0 && isRank(text[0]) {
		d.origins, text = d.origins&(rank1<<(8*(text[0]-'1'))), text[1:]
	}
	if d.kind == NoKind && d.origins.several() {
		d.kind = Pawn
	}
	return d, len(text) == 0 || len(text) == 1 && (text[0] == 'x' || text[0] == '-' || text[0] == ':')
}

func (p *Position) find(d description) (Move, error) {
	if d.kind == NoKind {
		d.kind = p.At(d.origins.First()).Kind()
	}
	own := p.Side(p.turn)
	pieces := d.origins & own & p.All(d.kind)
	promotes := d.kind == Pawn && (rank1 | rank8).Has(d.to)
	if promotes != (d.promotion != NoKind) {
		return NoMove, ErrIllegal
	}
	if d.kind == King && pieces != 0 && !d.origins.several() {
		if rooks := p.rooksMeant(pieces.First(), d.to); rooks != 0 {
			return p.findCastling(rooks)
		}
	}
	if own.Has(d.to) {
		return NoMove, ErrIllegal
	}
	if d.kind != Pawn {
		pieces &= Piece(d.kind).Attacks(d.to, p.Occupied())
	}
	found := NoMove
	for ; pieces != 0; pieces &= pieces - 1 {
		from := pieces.First()
		m := newMove(from, d.to) | Move(d.promotion)<<12
		if d.kind == Pawn && !p.pawnTargets(from).Has(d.to) {
			if p.enPassant == 0 || d.to != p.enPassant || !PawnAttacks(p.turn, from.Bit()).Has(d.to) {
				continue
			}
			m |= enPassant
		}
		if !p.keepsKingSafe(m) {
			continue
		}
		if found != NoMove {
			return NoMove, ErrAmbiguous
		}
		found = m
	}
	if found == NoMove {
		return NoMove, ErrIllegal
	}
	return found, nil
}

// rooksMeant returns where the rook may stand if a king's move, given by its
// two squares, means castling: onto the rook, or a leap to the c- or g-file.
func (p *Position) rooksMeant(king, to Square) Bitboard {
	switch {
	case p.castling.Has(to):
		return to.Bit()
	case to.Rank() != king.Rank() || KingAttacks(king).Has(to):
		return 0
	case to.File() == 6 && to > king:
		return ^(king.Bit() - 1)
	case to.File() == 2 && to < king:
		return king.Bit() - 1
	}
	return 0
}

func (p *Position) findCastling(rooks Bitboard) (Move, error) {
	rooks &= p.castling & p.Side(p.turn)
	if m := newMove(p.King(p.turn), rooks.First()) | castling; rooks != 0 && p.canCastle(m) {
		return m, nil
	}
	return NoMove, ErrIllegal
}

// AppendUCI appends the move as UCI engines spell it, such as "e2e4" or
// "a7a8q". An engine with UCI_Chess960 set spells castling as the king taking
// its rook; otherwise it is the king's leap. [Position.ParseSAN] reads both.
// Format 1 freezes this text: the decoder asks engines with it.
func (m Move) AppendUCI(dst []byte, chess960 bool) []byte {
	if m == NullMove {
		return append(dst, "0000"...)
	}
	to := m.To()
	if m.IsCastling() && !chess960 {
		to, _ = m.castledSquares()
	}
	dst = to.appendName(m.From().appendName(dst))
	if kind := m.Promotion(); kind != NoKind {
		dst = append(dst, lower(kindLetters[kind]))
	}
	return dst
}

// String returns the move as [Move.AppendUCI] spells it for normal chess.
func (m Move) String() string { return string(m.AppendUCI(nil, false)) }

func lower(letter byte) byte { return letter | ('a' - 'A') }
func upper(letter byte) byte { return letter &^ ('a' - 'A') }
