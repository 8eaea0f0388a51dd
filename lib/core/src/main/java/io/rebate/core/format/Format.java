package io.rebate.core.format;

import java.util.Locale;

/** The shapes in which orders arrive. Several networks may share one. */
public enum Format {
  TAOBAO,
  PDD,
  JD,
  NATIVE;

  private static final Mapping TAOBAO_ROWS = new TaobaoMapping();
  private static final Mapping PDD_ROWS = new PddMapping();
  private static final Mapping JD_ROWS = new JdMapping();
  private static final Mapping NATIVE_ROWS = new NativeMapping();

  Mapping mapping() {
    return switch (this) {
      case TAOBAO -> TAOBAO_ROWS;
      case PDD -> PDD_ROWS;
      case JD -> JD_ROWS;
      case NATIVE -> NATIVE_ROWS;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
