package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress"
	"github.com/ccompress/ccompress/internal/position"
)

var positionCommand = &command{
	name:    "position",
	summary: "pack positions into a few bytes each, and unpack them",
	examples: []example{
		{"ccompress position < fens.txt", "print a line of hex for each FEN"},
		{"ccompress position -d < keys.txt", "print the FEN of each line of hex"},
	},
	details: `Reads one FEN or one hex string a line from stdin. The first four fields of a
FEN come back. One position has one encoding, so that it can be a database key;
an en passant square counts only where the capture is legal.

The hex does not record --format and --counters: give the same with -d.`,
	define: definePosition,
}

func definePosition(flags *pflag.FlagSet) action {
	decode := flags.BoolP("decompress", "d", false, "turn hex back into FENs")
	format := choiceFlag(flags, "format", positionFormats(),
		"use the format `NAME`: packed (default), varlen, nibbles, mailbox or bitboards")
	counters := flags.Bool("counters", false, "keep the two move counters too")

	return func(_ context.Context, con *console, operands []string) error {
		options := ccompress.PositionOptions{Format: ccompress.PositionFormat(*format), Counters: *counters}
		switch {
		case len(operands) > 0:
			return usagef("position reads stdin, and takes no operand such as %q", operands[0])
		case *decode:
			return convertLines(con, maxPositionLine, fromHex(func(blob []byte) (string, error) {
				return ccompress.DecodePosition(blob, options)
			}))
		}
		return convertLines(con, maxPositionLine, func(fen string) (string, error) {
			blob, err := ccompress.EncodePosition(fen, options)
			return hex.EncodeToString(blob), err
		})
	}
}

func positionFormats() (names []string) {
	for _, f := range position.Formats {
		names = append(names, f.Name)
	}
	return names
}

const maxPositionLine = 4 << 10

// convertLines writes a line to stdout for each line of stdin, until one fails.
// A blank line stays blank, so that the lines of the two keep in step.
func convertLines(con *console, maxLine int, convert func(string) (string, error)) error {
	in, out := bufio.NewReaderSize(con.stdin, maxLine), bufio.NewWriter(con.stdout)
	for number := 1; ; number++ {
		if in.Buffered() == 0 { // the other side may be waiting for its answer
			if err := out.Flush(); err != nil {
				return err
			}
		}
		text, err := readLine(in)
		if err == nil && text != "" {
			text, err = convert(text)
		}
		if err == io.EOF {
			return out.Flush()
		} else if err != nil {
			return cmp.Or(out.Flush(), fmt.Errorf("line %d: %w", number, err))
		}
		if _, err := out.WriteString(text + "\n"); err != nil {
			return err
		}
	}
}

// readLine returns a line without the space around it or a byte-order mark.
func readLine(in *bufio.Reader) (string, error) {
	line, err := in.ReadSlice('\n')
	switch {
	case err == bufio.ErrBufferFull:
		return "", fmt.Errorf("longer than %s", formatSize(int64(in.Size())))
	case err == io.EOF && len(line) > 0:
		err = nil
	}
	return strings.TrimSpace(strings.TrimPrefix(string(line), "\ufeff")), err
}

// fromHex makes a decoder of blobs take them in hexadecimal.
func fromHex(decode func([]byte) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		blob, err := hex.DecodeString(text)
		if bad, ok := errors.AsType[hex.InvalidByteError](err); ok {
			return "", fmt.Errorf("%q is not a hex digit", []byte{byte(bad)})
		} else if err != nil {
			return "", errors.New("odd number of hex digits")
		}
		return decode(blob)
	}
}
