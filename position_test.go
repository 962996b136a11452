package ccompress_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ccompress/ccompress"
)

var positionFormats = []ccompress.PositionFormat{
	ccompress.Packed, ccompress.Varlen, ccompress.Nibbles, ccompress.Mailbox, ccompress.Bitboards,
}

func TestPositionCountersComeBackOnRequest(t *testing.T) {
	const fields = "r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6"
	for _, format := range positionFormats {
		for _, test := range []struct {
			counters    bool
			given, want string
		}{
			{false, " 7 300", ""},
			{true, " 7 300", " 7 300"},
			{true, " 1000000 0", " 1000000 0"},
			{true, "", " 0 1"},
		} {
			options := ccompress.PositionOptions{Format: format, Counters: test.counters}
			blob, err := ccompress.EncodePosition(fields+test.given, options)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := ccompress.DecodePosition(blob, options); got != fields+test.want {
				t.Errorf("%+v: %q comes back as %q, %v", options, fields+test.given, got, err)
			}
		}
	}
}

func TestPositionErrors(t *testing.T) {
	const fen = "4k3/8/8/8/8/8/8/4K3 w - -"
	if _, err := ccompress.EncodePosition(fen, ccompress.PositionOptions{Format: "tiny"}); err == nil || !strings.Contains(err.Error(), `"tiny"`) {
		t.Errorf("an unknown format gives %v", err)
	}
	key, _ := ccompress.EncodePosition(fen, ccompress.PositionOptions{})
	for name, blob := range map[string]string{
		"empty":           "",
		"counters only":   "\x00\x01",
		"padded counter":  "\x80\x00\x01" + string(key),
		"huge counter":    "\xff\xff\xff\x7f\x01" + string(key),
		"endless counter": strings.Repeat("\xff", 30),
	} {
		if got, err := ccompress.DecodePosition([]byte(blob), ccompress.PositionOptions{Counters: true}); !errors.Is(err, ccompress.ErrBadBlob) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func FuzzPositionBlob(f *testing.F) {
	for i, format := range positionFormats {
		for _, counters := range []bool{false, true} {
			blob, _ := ccompress.EncodePosition("r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 9", ccompress.PositionOptions{Format: format, Counters: counters})
			f.Add(blob, uint8(i), counters)
		}
	}
	f.Add([]byte("twenty-two bytes, just"), uint8(0), false)
	f.Fuzz(func(t *testing.T, blob []byte, format uint8, counters bool) {
		options := ccompress.PositionOptions{Format: positionFormats[int(format)%len(positionFormats)], Counters: counters}
		fen, err := ccompress.DecodePosition(blob, options)
		if err != nil {
			if !errors.Is(err, ccompress.ErrBadBlob) {
				t.Errorf("error is %v", err)
			}
			return
		}
		if again, err := ccompress.EncodePosition(fen, options); string(again) != string(blob) {
			t.Errorf("%s is %x, and also %x (%v)", fen, blob, again, err)
		}
	})
}

func FuzzPositionFEN(f *testing.F) {
	f.Add("r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 9")
	f.Add("rr2k1rr/8/8/8/8/8/8/RR2K1RR b BGbg -")
	f.Add("qqqqqqqk/qqqqqqqq/pppppppp/8/8/PPPPPPPP/NBRNBRNB/KRNBRNBR w - -")
	f.Fuzz(func(t *testing.T, fen string) {
		var first string
		for _, format := range positionFormats {
			options := ccompress.PositionOptions{Format: format, Counters: true}
			blob, err := ccompress.EncodePosition(fen, options)
			if err != nil {
				return
			}
			got, err := ccompress.DecodePosition(blob, options)
			if first == "" {
				first = got
			}
			if err != nil || got != first {
				t.Errorf("%s gives back %q (%v), and packed %q", format, got, err, first)
			}
		}
	})
}
