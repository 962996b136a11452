//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These use Z16 and above, which need no VZEROUPPER.

// func unfoldAVX512(dst []Move, fans []fan) (length int, fits bool)
TEXT ·unfoldAVX512(SB), NOSPLIT, $0-57
	MOVQ      dst_base+0(FP), DI
	MOVQ      dst_len+8(FP), DX
	MOVQ      dst_cap+16(FP), R8
	MOVQ      fans_base+24(FP), SI
	MOVQ      fans_len+32(FP), CX
	VMOVDQU64 ·everySquare(SB), Z16
	MOVL      $-1, R9

next:
	POPCNTQ       fan_targets(SI), AX
	LEAQ          (DI)(DX*2), R10
	ADDQ          AX, DX
	CMPQ          DX, R8
	JGT           end
	KMOVQ         fan_targets(SI), K1
	VPXORD        Z17, Z17, Z17 // or Zen waits for its last value
	VPCOMPRESSB.Z Z16, K1, Z17
	VPMOVZXBW     Y17, Z17
	VPBROADCASTW  fan_step(SI), Z18
	VPBROADCASTW  fan_base(SI), Z19
	VPMULLW       Z18, Z17, Z17
	VPADDW        Z19, Z17, Z17
	BZHIL         AX, R9, AX
	KMOVD         AX, K2
	VMOVDQU16     Z17, K2, (R10)
	ADDQ          $fan__size, SI
	DECQ          CX
	JGT           next

end:
	MOVQ  DX, length+48(FP)
	CMPQ  DX, R8
	SETLE fits+56(FP)
	RET

// SPREAD moves the pieces in Z16 on by the turn in Z18, through the squares in
// Z17, and keeps the old ones too. FURTHER doubles that distance.
#define SPREAD VPROLVQ Z18, Z16, Z19; VPTERNLOGQ $0xf8, Z19, Z17, Z16
#define FURTHER VPROLVQ Z18, Z17, Z19; VPANDQ Z19, Z17, Z17; VPADDQ Z18, Z18, Z18

// func attacksOfAllAVX512(knights, bishops, rooks, occupied Bitboard) Bitboard
TEXT ·attacksOfAllAVX512(SB), NOSPLIT, $0-40
	MOVL         $0xf0, AX
	KMOVB        AX, K1
	VPBROADCASTQ rooks+16(FP), Z16
	VPBROADCASTQ bishops+8(FP), K1, Z16
	VPBROADCASTQ occupied+24(FP), Z17
	VPANDNQ      ·slides+64(SB), Z17, Z17
	VMOVDQU64    ·slides(SB), Z18
	SPREAD
	FURTHER
	SPREAD
	FURTHER
	SPREAD
	VPROLVQ      ·slides(SB), Z16, Z16
	VPANDQ       ·slides+64(SB), Z16, Z16

	VPBROADCASTQ knights+0(FP), Z17
	VPROLVQ      ·leaps(SB), Z17, Z17
	VPTERNLOGQ   $0xf8, ·leaps+64(SB), Z17, Z16

	VEXTRACTI64X4 $1, Z16, Y17
	VPORQ         Y17, Y16, Y16
	VEXTRACTI64X2 $1, Y16, X17
	VPORQ         X17, X16, X16
	VPSHUFD       $0x4e, X16, X17
	VPORQ         X17, X16, X16
	VMOVQ         X16, ret+32(FP)
	RET
