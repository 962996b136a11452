package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress"
)

var gameCommand = &command{
	name:    "game",
	summary: "pack single games into a few bytes each, and unpack them",
	examples: []example{
		{"echo '1. e4 e5 2. Nf3 1-0' | ccompress game", "print the game as a line of hex"},
		{"ccompress game --no-clocks < games.pgn", "print a line for each game"},
		{"ccompress game -d < blobs.txt", "print the game of each line of hex"},
	},
	details: `Reads movetext or PGN from stdin. The main line, the result, a FEN tag and
[%clk] comments come back, in standard spelling. Other tags, other comments and
variations are dropped: to keep every byte, make an archive.`,
	define: defineGame,
}

// maxGameLine has room for the longest game, with the wildest clocks.
const maxGameLine = 1 << 20

func defineGame(flags *pflag.FlagSet) action {
	decode := flags.BoolP("decompress", "d", false, "turn hex back into movetext")
	codec := choiceFlag(flags, "codec", []string{"net", "fast"}, "predict the moves with `NAME`: net (default) or fast")
	noClocks := flags.Bool("no-clocks", false, "drop the clocks")
	modelPath := modelFlag(flags)

	return func(_ context.Context, con *console, operands []string) error {
		if len(operands) > 0 {
			return usagef("game reads stdin, and takes no operand such as %q", operands[0])
		}
		model, err := loadModel(*modelPath)
		if err != nil {
			return err
		}
		options := []ccompress.Option{ccompress.WithCodec(ccompress.Codec(*codec)), ccompress.WithModel(model)}
		if *decode {
			return decodeGames(con, !*noClocks, options)
		}
		out := bufio.NewWriter(con.stdout)
		err = encodeGames(out, con.stdin, !*noClocks, options)
		return cmp.Or(out.Flush(), err)
	}
}

func encodeGames(w io.Writer, r io.Reader, clocks bool, options []ccompress.Option) error {
	number := 0
	for game, err := range readMovetext(r, clocks) {
		number++
		var blob []byte
		if err == nil {
			blob, err = ccompress.EncodeGame(game, options...)
		}
		if err != nil {
			return fmt.Errorf("game %d: %w", number, err)
		}
		if _, err := fmt.Fprintf(w, "%x\n", blob); err != nil {
			return err
		}
	}
	if number == 0 {
		return withHint(errors.New("stdin holds no game"), "if it is UTF-16, convert it first: iconv -f UTF-16 -t UTF-8")
	}
	return nil
}

func decodeGames(con *console, clocks bool, options []ccompress.Option) error {
	separator := ""
	err := convertLines(con, maxGameLine, fromHex(func(blob []byte) (string, error) {
		game, err := ccompress.DecodeGame(blob, options...)
		if errors.Is(err, ccompress.ErrWrongModel) {
			return "", withHint(err, "give them with --model; if you have none, the blob is damaged")
		} else if err != nil {
			return "", err
		}
		if !clocks {
			game.Clocks = nil
		}
		text := separator + formatMovetext(game)
		separator = "\n"
		return text, nil
	}))
	if err == nil && separator == "" {
		return errors.New("stdin holds no line of hex")
	}
	return err
}
