package tags

import (
	"bytes"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A subject is what is known of a text before it is spelled.
type subject struct {
	topic  uint64
	person bool   // a player's name
	terse  bool   // one of the few texts that the topic ever has
	like   []byte // text that it may borrow from
	labels shelf  // texts that it may be
}

// appendLike adds to a subject's like text, which is searched at every byte
// and so must stay short.
func appendLike(like []byte, text string) []byte {
	return append(append(like, text[:min(len(text), 160)]...), 0)
}

// spell codes a text of up to limit bytes, one byte at a time.
func (p *pass) spell(want []byte, limit int, s subject) string {
	var (
		text  = make([]byte, 0, 64)
		state speller
	)
	for len(text) < limit && !p.budget.spent(p.c) {
		next := byte(0)
		if len(text) < len(want) {
			next = want[len(text)]
		}
		if s.person {
			next = p.nameByte(next, &state, len(text))
		} else {
			next = p.textByte(next, &state, &s)
		}
		if next == 0 && p.mix.Flag(p.c, kindStop, len(text) == len(want), 0, 0) {
			break
		}
		text = append(text, next)
		p.budget.bytes--
		state.advance(text, s.like)
		s.labels.narrow(next)
	}
	return string(text)
}

// A speller holds the contexts of the next byte.
type speller struct {
	last    uint64 // the latest 8 bytes
	folded  uint64 // the same in lower case
	classes uint64 // their classes, 4 bits each
	word    uint64
	prefix  uint64
	square  uint64 // were this a FEN
	at      int    // where the like text goes on
	matched int    // how much of it has agreed
}

func (s *speller) advance(text, like []byte) {
	b := text[len(text)-1]
	folded, class := b, uint64(b)%9+7
	switch {
	case isUpper(b):
		folded, class = b+'a'-'A', 1
	case isLower(b):
		class = 2
	case isDigit(b):
		class = 3
	}
	s.last, s.folded = s.last<<8|uint64(b), s.folded<<8|uint64(folded)
	if s.word = mix.Hash(s.word, uint64(folded)); class > 2 {
		s.word = 0
	} else if class == 1 && s.classes&15 == 2 {
		s.word = mix.Hash(0, uint64(folded))
	}
	s.classes = s.classes<<4 | class
	s.prefix = mix.Hash(s.prefix, uint64(b))
	if s.square++; isDigit(b) {
		s.square += uint64(b) - '1'
	}
	if len(like) > 0 {
		s.follow(text, like)
	}
}

// follow keeps the place in the like text, or finds one by the latest bytes.
func (s *speller) follow(text, like []byte) {
	if s.at < len(like) && like[s.at] == text[len(text)-1] {
		s.at, s.matched = s.at+1, s.matched+1
		if s.matched > 3 || s.matched == len(text) {
			return
		}
	}
	s.at, s.matched = len(like), 0
	for n := min(len(text), 4); n >= 2; n-- {
		if i := bytes.Index(like, text[len(text)-n:]); i >= 0 {
			s.at, s.matched = i+n, n
			return
		}
	}
}

// nameByte codes a byte of a name. Its contexts are short, so that priors learn
// how names go and not who plays.
func (p *pass) nameByte(b byte, s *speller, n int) byte {
	if p.cheap {
		return byte(p.mix.Symbol(p.c, kindName, uint32(b), 8, s.last&0xff))
	}
	return byte(p.mix.Symbol(p.c, kindName, uint32(b), 8,
		s.last&0xff,
		s.last&0xffff,
		s.folded&0xffffff|s.classes&15<<24,
		s.folded&0xffffffff,
		s.word+s.classes&15,
		mix.Hash(s.classes&0xfff, uint64(min(n, 20))),
		s.classes&0xffff))
}

func (p *pass) textByte(b byte, s *speller, about *subject) byte {
	expected := uint64(0)
	if s.at < len(about.like) {
		expected = uint64(about.like[s.at]) + 1
	}
	completed := about.labels.context()
	if p.cheap {
		context := s.last & 0xffff
		switch {
		case about.terse && s.last < 256:
			context = about.topic + s.prefix
		case about.terse:
			context = s.last & 0xffffff
		case completed != 0:
			context = completed << 24
		case s.matched > 3:
			context = expected << 48
		}
		return byte(p.mix.Symbol(p.c, kindText, uint32(b), 8, context))
	}
	return byte(p.mix.Symbol(p.c, kindText, uint32(b), 8,
		s.last&0xff,
		s.last&0xffff,
		s.last&0xffffff,
		s.last&0xffffffffff,
		s.word+s.classes&15,
		about.topic+s.prefix,
		mix.Hash(expected, uint64(scale(s.matched))),
		mix.Hash(completed, bit(completed&511 == expected)),
		mix.Hash(about.topic, min(s.square, 80), s.classes&15)))
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isAlnum(b byte) bool { return isLower(b|0x20) || isDigit(b) }
