// Package simd tells whether the kernels for AVX-512 can run. Each gives the
// same bits as a twin in plain Go, which GODEBUG=cpu.avx512f=off selects.
package simd
