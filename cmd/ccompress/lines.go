package main

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
)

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
