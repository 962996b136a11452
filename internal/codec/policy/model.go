package policy

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/ccompress/ccompress/internal/sys/hugepage"
)

// A model file is this magic, every table in order, and the book.
const magic = "ccompress model 1\n"

const maxModelSize = 16 << 20

// A Model is a set of trained weights and an opening book, as a model file
// holds them.
type Model struct {
	Book Book
	// Stored has the tables where they lie in the file, which needs no copying.
	Stored Weights
	// Aligned returns a copy laid out for the vector kernels, which is worth
	// its few milliseconds for all but the shortest jobs.
	Aligned func() *Weights
}

// Read reads a model file, and returns it with its SHA-256.
func Read(r io.Reader) (m *Model, sum [sha256.Size]byte, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxModelSize+1))
	if err != nil {
		return nil, sum, err
	}
	if len(data) > maxModelSize {
		return nil, sum, fmt.Errorf("not a ccompress model: it is larger than %d MiB", maxModelSize>>20)
	}
	m, err = Decode(data)
	return m, sha256.Sum256(data), err
}

// Decode reads a model file. It keeps data, and never changes it.
func Decode(data []byte) (*Model, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errors.New("not a ccompress model")
	}
	if len(data) < tablesSize() {
		return nil, errors.New("damaged model: it is cut short")
	}
	m := &Model{Stored: split(data), Book: data[tablesSize():]}
	if err := m.Book.check(); err != nil {
		return nil, fmt.Errorf("damaged model: %w", err)
	}
	m.Aligned = sync.OnceValue(m.Stored.Clone)
	return m, nil
}

// Encode returns a model file.
func Encode(w *Weights, book Book) []byte {
	data := []byte(magic)
	for _, table := range w {
		data = append(data, table...)
	}
	return append(data, book...)
}

// Clone returns a copy of the weights, with zeros for missing tables.
func (w *Weights) Clone() *Weights {
	clone := split(hugepage.Alloc[byte](tablesSize()))
	for id, table := range w {
		copy(clone[id], table)
	}
	return &clone
}

func split(data []byte) (w Weights) {
	for id, dims := range TableDims {
		w[id], data = data[:dims.Size():dims.Size()], data[dims.Size():]
	}
	return w
}

func tablesSize() (size int) {
	for _, dims := range TableDims {
		size += dims.Size()
	}
	return size
}
