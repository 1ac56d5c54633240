package wekaecoc.data;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.converters.ArffLoader;
import wekaecoc.bridge.Heap;

/**
 * WEKA's ARFF reader, made to refuse what it would drop in silence and to say exactly where it
 * stopped. The superclass reads the header in its constructor, so no field here has an initializer.
 */
public final class StrictArffReader extends ArffLoader.ArffReader {
  /** Why and where reading stopped. Python puts it into words. */
  public static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    public final int line;
    /** The text that was read last, or null at the end of a line or of the file. */
    public final String token;
    /** The attribute being read, or null in the header. */
    public final String attribute;
    public final int width;

    Refusal(String cause, int line, String token, String attribute, int width) {
      super(cause);
      this.line = line;
      this.token = token;
      this.attribute = attribute;
      this.width = width;
    }
  }

  private int line;
  private int position;
  private boolean sparse;
  /** Words that stand for a missing value. Null while the header is read. */
  private List<String> missing;

  private StrictArffReader(Reader text) throws IOException {
    super(text, 0, true);
  }

  /** Reads the header of UTF-8 text that ends in a newline. The given words are missing values. */
  public static StrictArffReader open(byte[] utf8, String[] missing) throws IOException {
    StrictArffReader reader = new StrictArffReader(new Ending(utf8));
    reader.missing = Arrays.asList(missing);
    return reader;
  }

  /** The next rows, until they hold about so many values, or null after the last. */
  public Block next(int mostValues) throws IOException {
    List<Instance> rows = new ArrayList<>();
    try {
      int held = 0;
      for (Instance row; held < mostValues && (row = readInstance(m_Data)) != null;) {
        rows.add(row);
        held += 1 + row.numValues();
      }
    } catch (IOException | RuntimeException unforeseen) {
      throw refusal(unforeseen);
    }
    Heap.requireRoom(); // The header keeps the rows' texts.
    return rows.isEmpty() ? null : new Block(rows);
  }

  @Override
  protected void readHeader(int capacity) throws IOException {
    try {
      super.readHeader(capacity);
    } catch (IOException | RuntimeException unforeseen) {
      throw refusal(unforeseen);
    }
  }

  @Override
  protected void getFirstToken() throws IOException {
    super.getFirstToken();
    line = m_Tokenizer.lineno();
    position = 0;
    sparse = m_Tokenizer.ttype == '{';
    markIfMissing();
  }

  @Override
  protected void getNextToken() throws IOException {
    // In a sparse row, the token before a value is its attribute's index, already checked.
    position = sparse ? Integer.parseInt(m_Tokenizer.sval) : position + 1;
    super.getNextToken();
    markIfMissing();
  }

  /** Turns a word for a missing value into ARFF's own. KEEL's counts unless it can be a value. */
  private void markIfMissing() {
    if (missing == null || m_Tokenizer.ttype != StreamTokenizer.TT_WORD) {
      return;
    }
    String word = m_Tokenizer.sval;
    if (missing.contains(word) || word.equals("<null>") && !canHold(word)) {
      m_Tokenizer.ttype = '?';
    }
  }

  private boolean canHold(String word) {
    Attribute attribute = m_Data.attribute(position);
    return attribute.isString() || attribute.indexOfValue(word) >= 0;
  }

  /** WEKA's version swallows one stray value, or a malformed weight. */
  @Override
  protected double getInstanceWeight() throws IOException {
    int token = m_Tokenizer.nextToken();
    if (token == StreamTokenizer.TT_EOL || token == StreamTokenizer.TT_EOF) {
      return Double.NaN;
    }
    if (token != '{') {
      errorMessage("too many values");
    }
    m_Tokenizer.nextToken();
    double weight;
    try {
      weight = Double.parseDouble(String.valueOf(m_Tokenizer.sval));
    } catch (NumberFormatException notANumber) {
      weight = Double.NaN;
    }
    if (weight < 0 || !Double.isFinite(weight) || m_Tokenizer.nextToken() != '}') {
      errorMessage("bad weight");
    }
    return weight;
  }

  @Override
  protected void errorMessage(String cause) throws Refusal {
    throw refusal(cause);
  }

  private Refusal refusal(Exception thrown) {
    if (thrown instanceof Refusal) {
      return (Refusal) thrown;
    }
    boolean worded = thrown instanceof IllegalArgumentException && thrown.getMessage() != null;
    return refusal(worded ? thrown.getMessage() : "malformed");
  }

  private Refusal refusal(String cause) {
    int type = m_Tokenizer.ttype;
    String token = type == '{' || type == '}' ? Character.toString(type) : m_Tokenizer.sval;
    if (m_Data == null) {
      return new Refusal(cause, line, token, null, 0);
    }
    int width = m_Data.numAttributes();
    String attribute = m_Data.attribute(Math.min(position, width - 1)).name();
    return new Refusal(cause, line, token, attribute, width);
  }

  /** Fails when asked again and again past its end, where some of WEKA's loops would spin. */
  private static final class Ending extends Reader {
    private final Reader text;
    private final char[] buffer = new char[1 << 16];
    private int at;
    private int filled;
    private int pastEnd;

    Ending(byte[] utf8) {
      text = new InputStreamReader(new ByteArrayInputStream(utf8), StandardCharsets.UTF_8);
    }

    @Override
    public int read() throws IOException {
      if (at >= filled) {
        at = 0;
        filled = text.read(buffer);
      }
      if (filled < 0 && ++pastEnd > 100) {
        throw new IllegalArgumentException("premature end of file");
      }
      return filled < 0 ? -1 : buffer[at++];
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int next = read();
      into[offset] = (char) next;
      return next < 0 ? -1 : 1;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
