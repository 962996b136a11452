package block

import (
	"bytes"
	"testing"
)

func TestSpellings(t *testing.T) {
	const (
		setUp = "[FEN \"r3k3/7P/8/3pP3/8/8/8/RNB1K2R w KQq d6 0 1\"]\n\n"
		want  = "exd6 O-O-O h8=Q Rxh8 O-O Kd7 Nc3 Kxd6 Bf4+"
	)
	for _, movetext := range []string{
		want,
		"ed6 0-0-0 h8Q Rh8 0-0 Kd7 Nc3 Kd6 Bf4",
		"exd6e.p. o-o-o h8(Q)+ Rdxh8 OO K8d7 Nbc3N Kxd6 Bc1f4++",
		"e5:d6 O–O–O h7-h8/Q Rd8×h8 Ke1-g1 Kc8-d7 Nb1–c3 Kd7:d6 Bc1-f4†",
		"e5d6 e8c8 h7h8q d8h8 e1h1 c8d7 b1c3 d7d6 c1f4",
		"Pxd6 O-O-O Ph8=Q Rxh8 O-O Kd7 Nc3 Kxd6 Bf4+",
		"exd6 O-O-O h8=q rxh8 O-O kd7 nc3 kxd6 bf4+",
		"exd6 O-O-O h8=♕ ♜xh8 O-O ♚d7 ♘c3 ♚xd6 ♗f4+",
		"exd6 O-O-O h8=D Txh8 O-O Rd7 Cc3 Rxd6 Ff4+",
		"exd6 O-O-O h8=D Txh8 O-O Rd7 Cc3 Rxd6 Af4+",
		"exd6 O-O-O h8=D Txh8 O-O Kd7 Pc3 Kxd6 Lf4+",
		"exd6 O-O-O h8=H Wxh8 O-O Kd7 Sc3 Kxd6 Gf4+",
		"e:d6 0-0-0 h8Ф Л:h8 0-0 Крd7 Кc3 Кр:d6 Сf4+",
	} {
		text := []byte(setUp + movetext + " *\n\n")
		if got := roundTrip(t, fast(), bytes.Repeat(text, 3), testBlockSize); got.Plies != 3*9 {
			t.Errorf("%s: %d plies", movetext, got.Plies)
		}
	}
}
