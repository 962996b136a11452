//go:build !purego

#include "textflag.h"

#define SPLAT32(value, x, y) MOVL $value, AX; VMOVD AX, x; VPBROADCASTD x, y

// A strip of 64 floats is held in Y0 to Y7.
#define STRIP(op) op(0, Y0); op(32, Y1); op(64, Y2); op(96, Y3); op(128, Y4); op(160, Y5); op(192, Y6); op(224, Y7)
#define LOAD(offset, y) VMOVUPS offset(DI), y
#define STORE(offset, y) VMOVUPS y, offset(DI)
#define TOROW(offset, y) VMOVUPS offset(AX), y; VFMADD231PS offset(DI), Y8, y; VMOVUPS y, offset(AX)
#define FROMROW(offset, y) VFMADD231PS offset(AX), Y8, y

// ROW points AX at row number CX of the list, and fills Y8 with its scale.
#define ROW MOVWQZX (R9)(CX*2), AX; IMULQ R8, AX; LEAQ (SI)(AX*4), AX; VBROADCASTSS (R11)(CX*4), Y8

// func scatterAddVector(t, in []float32, rows []uint16, scales []float32)
TEXT ·scatterAddVector(SB), NOSPLIT, $0-96
	MOVQ t_base+0(FP), SI
	MOVQ in_len+32(FP), R8
	MOVQ rows_base+48(FP), R9
	MOVQ rows_len+56(FP), R10
	MOVQ scales_base+72(FP), R11
	XORQ CX, CX
	JMP  more

row:
	// Rows are seldom in cache, so ask early for one that is four ahead.
	LEAQ       4(CX), BX
	CMPQ       BX, R10
	CMOVQGE    CX, BX
	MOVWQZX    (R9)(BX*2), BX
	IMULQ      R8, BX
	LEAQ       (SI)(BX*4), BX
	ROW
	MOVQ in_base+24(FP), DI
	MOVQ R8, DX

strip:
	PREFETCHT0 (BX)
	PREFETCHT0 64(BX)
	PREFETCHT0 128(BX)
	PREFETCHT0 192(BX)
	STRIP(TOROW)
	ADDQ $256, BX
	ADDQ $256, DI
	ADDQ $256, AX
	SUBQ $64, DX
	JGT  strip
	INCQ CX

more:
	CMPQ CX, R10
	JLT  row
	VZEROUPPER
	RET

// func gatherAddVector(out, t []float32, rows []uint16, scales []float32)
TEXT ·gatherAddVector(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R8
	MOVQ t_base+24(FP), SI
	MOVQ rows_base+48(FP), R9
	MOVQ rows_len+56(FP), R10
	MOVQ scales_base+72(FP), R11
	MOVQ R8, DX

strip:
	STRIP(LOAD)
	XORQ CX, CX
	JMP  more

row:
	ROW
	STRIP(FROMROW)
	INCQ CX

more:
	CMPQ CX, R10
	JLT  row
	STRIP(STORE)
	ADDQ $256, DI
	ADDQ $256, SI
	SUBQ $64, DX
	JGT  strip
	VZEROUPPER
	RET

// func adamStepVector(a *Adam, t Table, exact, mean, square, gradient []float32)
TEXT ·adamStepVector(SB), NOSPLIT, $0-128
	MOVQ         a+0(FP), AX
	VBROADCASTSS (AX), Y8    // LearningRate
	VBROADCASTSS 4(AX), Y9   // MeanRate
	VBROADCASTSS 8(AX), Y10  // SquareRate
	VBROADCASTSS 12(AX), Y11 // Epsilon
	VBROADCASTSS 16(AX), Y12 // DecayFactor
	SPLAT32(0x42fe0000, X13, Y13) // 127
	SPLAT32(0xc2fe0000, X14, Y14) // -127
	VPXOR        Y7, Y7, Y7
	MOVQ         t_base+8(FP), DI
	MOVQ         exact_base+32(FP), SI
	MOVQ         mean_base+56(FP), R8
	MOVQ         square_base+80(FP), R9
	MOVQ         gradient_base+104(FP), R10
	MOVQ         gradient_len+112(FP), DX
	XORQ         CX, CX

loop:
	VMOVUPS      (R10)(CX*4), Y0
	VMOVUPS      Y7, (R10)(CX*4)
	VMOVUPS      (R8)(CX*4), Y1
	VSUBPS       Y1, Y0, Y2
	VFMADD231PS  Y9, Y2, Y1
	VMOVUPS      Y1, (R8)(CX*4)
	VMOVUPS      (R9)(CX*4), Y3
	VFMSUB213PS  Y3, Y0, Y0
	VFMADD231PS  Y10, Y0, Y3
	VMOVUPS      Y3, (R9)(CX*4)
	VSQRTPS      Y3, Y3
	VADDPS       Y11, Y3, Y3
	VDIVPS       Y3, Y1, Y1
	VMULPS       (SI)(CX*4), Y12, Y4
	VFNMADD231PS Y8, Y1, Y4
	VMINPS       Y13, Y4, Y4
	VMAXPS       Y14, Y4, Y4
	VMOVUPS      Y4, (SI)(CX*4)
	VCVTPS2DQ    Y4, Y4
	VEXTRACTI128 $1, Y4, X5
	VPACKSSDW    X5, X4, X4
	VPACKSSWB    X4, X4, X4
	VMOVQ        X4, (DI)(CX*1)
	ADDQ         $8, CX
	CMPQ         CX, DX
	JLT          loop
	VZEROUPPER
	RET

// func toFloatVector(out []float32, in []uint8)
TEXT ·toFloatVector(SB), NOSPLIT, $0-48
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), DX
	MOVQ in_base+24(FP), SI
	XORQ CX, CX

loop:
	VPMOVZXBD (SI)(CX*1), Y0
	VCVTDQ2PS Y0, Y0
	VMOVUPS   Y0, (DI)(CX*4)
	ADDQ      $8, CX
	CMPQ      CX, DX
	JLT       loop
	VZEROUPPER
	RET

// func clippedReLUBackwardVector(gradient []float32, activations []uint8)
TEXT ·clippedReLUBackwardVector(SB), NOSPLIT, $0-48
	MOVQ  gradient_base+0(FP), DI
	MOVQ  gradient_len+8(FP), DX
	MOVQ  activations_base+24(FP), SI
	VPXOR Y3, Y3, Y3
	SPLAT32(127, X4, Y4)
	SPLAT32(0x3f000000, X5, Y5) // one half
	XORQ  CX, CX

loop:
	VPMOVZXBD (SI)(CX*1), Y0
	VPCMPEQD  Y3, Y0, Y1
	VPCMPEQD  Y4, Y0, Y0
	VPOR      Y1, Y0, Y0
	VMULPS    (DI)(CX*4), Y5, Y2
	VPANDN    Y2, Y0, Y0
	VMOVUPS   Y0, (DI)(CX*4)
	ADDQ      $8, CX
	CMPQ      CX, DX
	JLT       loop
	VZEROUPPER
	RET

// CLAMP loads eight sums, clamped from 0 to 255, as floats; inside marks
// those that needed no clamping.
#define CLAMP(sums, y, inside) \
	VPMOVSXWD (sums)(CX*2), inside; VPMAXSD Y8, inside, y; VPMINSD Y9, y, y; \
	VPCMPEQD y, inside, inside; VCVTDQ2PS y, y

// func pairwiseMulBackwardVector(out, gradient []float32, sums []int16)
TEXT ·pairwiseMulBackwardVector(SB), NOSPLIT, $0-72
	MOVQ  out_base+0(FP), DI
	MOVQ  gradient_base+24(FP), R8
	MOVQ  gradient_len+32(FP), DX
	MOVQ  sums_base+48(FP), SI
	LEAQ  (SI)(DX*2), BX
	LEAQ  (DI)(DX*4), R9
	VPXOR Y8, Y8, Y8
	SPLAT32(255, X9, Y9)
	SPLAT32(0x3b000000, X10, Y10) // 1/512
	XORQ  CX, CX

loop:
	CLAMP(SI, Y0, Y1)
	CLAMP(BX, Y2, Y3)
	VMULPS  (R8)(CX*4), Y10, Y4
	VMULPS  Y4, Y0, Y0
	VMULPS  Y4, Y2, Y2
	VPAND   Y1, Y2, Y2
	VPAND   Y3, Y0, Y0
	VMOVUPS Y2, (DI)(CX*4)
	VMOVUPS Y0, (R9)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, DX
	JLT     loop
	VZEROUPPER
	RET
