// Package simd tells whether the kernels for AVX-512 can run, and holds what
// they share. GODEBUG=cpu.avx512f=off keeps them from running.
package simd
