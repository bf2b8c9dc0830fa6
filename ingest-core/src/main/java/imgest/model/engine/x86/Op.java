package imgest.model.engine.x86;

/** A vector or AMX instruction, by three fields that its VEX and EVEX encodings share. */
enum Op {
  LDTILECFG(0, 2, 0x49),
  TDPBF16PS(2, 2, 0x5C),
  TDPBUSD(1, 2, 0x5E),
  TILELOADD(3, 2, 0x4B),
  TILELOADDT1(1, 2, 0x4B),
  TILERELEASE(0, 2, 0x49),
  TILESTORED(2, 2, 0x4B),
  TILEZERO(3, 2, 0x49),
  VADDPS(0, 1, 0x58),
  VBROADCASTSS(1, 2, 0x18),
  VCVTDQ2PS(0, 1, 0x5B),
  VCVTNE2PS2BF16(3, 2, 0x72),
  VCVTPS2DQ(1, 1, 0x5B),
  VDIVPS(0, 1, 0x5E),
  VDPBF16PS(2, 2, 0x52),
  VEXTRACTPS(1, 3, 0x17),
  VFMADD132PS(1, 2, 0x98),
  VFMADD213PS(1, 2, 0xA8),
  VFMADD231PS(1, 2, 0xB8),
  VFMSUB213PS(1, 2, 0xAA),
  VMAXPS(0, 1, 0x5F),
  VMINPS(0, 1, 0x5D),
  VMOVUPS(0, 1, 0x10),
  VMOVUPS_TO_MEMORY(0, 1, 0x11),
  VMULPS(0, 1, 0x59),
  VPACKSSDW(1, 1, 0x6B),
  VPACKSSWB(1, 1, 0x63),
  VPADDD(1, 1, 0xFE),
  VPADDW(1, 1, 0xFD),
  VPBROADCASTD(1, 2, 0x7C),
  VPDPBUSD(1, 2, 0x50),
  VPERM2F128(1, 3, 0x06),
  VPERMILPS(1, 3, 0x04),
  VPMADDUBSW(1, 2, 0x04),
  VPMADDWD(1, 1, 0xF5),
  VPMOVZXWD(1, 2, 0x33),
  VPSLLD(1, 1, 0x72),
  VPXOR(1, 1, 0xEF),
  VRCP14PS(1, 2, 0x4C),
  VREDUCEPS(1, 3, 0x56),
  VSCALEFPS(1, 2, 0x2C),
  VSHUFF32X4(1, 3, 0x23),
  VSQRTPS(0, 1, 0x51),
  VSUBPS(0, 1, 0x5C),
  VUNPCKHPS(0, 1, 0x15),
  VUNPCKLPS(0, 1, 0x14);

  final int prefix;
  final int map;
  final int opcode;

  Op(int prefix, int map, int opcode) {
    this.prefix = prefix;
    this.map = map;
    this.opcode = opcode;
  }
}
