package archive

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ccompress/ccompress/internal/fakeengine"
)

func TestVerifier(t *testing.T) {
	text, o := join(randomGames(3, 20)), Options{Codec: Fast}
	v := NewVerifier(strings.NewReader(text))
	_, err := io.Copy(io.Discard, v)
	check(t, err)
	good := compress(t, text, o)
	check(t, v.Verify(t.Context(), bytes.NewReader(good), o))
	for _, bad := range [][]byte{compress(t, text+" ", o), good[:len(good)-1], flipped(good, int64(len(good)/2))} {
		wantError(t, v.Verify(t.Context(), bytes.NewReader(bad), o), ErrVerify)
	}
}

func TestFormat1VerifiesScoresThatDependOnTheClock(t *testing.T) {
	text := join(randomGames(3, 20))
	for behaviour, want := range map[fakeengine.Behaviour]error{fakeengine.Bounds: nil, fakeengine.Slowed: ErrClockDependent} {
		z, err := NewWriter(t.Context(), io.Discard, Options{Version: 1, Codec: Engine, Threads: 1, Engines: fakeEngines(t, behaviour)})
		check(t, err)
		if _, err := Compress(z, strings.NewReader(text)); !errors.Is(err, want) {
			t.Errorf("%s: got error %v", behaviour, err)
		}
	}
}
