package wekaecoc.quick;

import java.util.Arrays;

/**
 * The columns that earlier rows chose, as a tree that branches on answers of 0 and 1. The choice
 * depends on the answers alone, so a row that has had the same answers need not choose again. Rows
 * of one class go the same way until a dichotomizer errs. One per thread.
 */
final class Paths {
  /** The node of a row that has left the tree. It has no sons. */
  static final int UNKNOWN = 0;
  /** The node before a row's first choice, which is its son for an answer of 0. */
  static final int START = 1;

  private static final int MOST_NODES = 1 << 16;

  /** Three for each node: its two sons, and its column. */
  private int[] nodes = new int[3 * 64];

  private int size = START + 1;

  int son(int node, int answer) {
    return nodes[3 * node + answer];
  }

  int column(int node) {
    return nodes[3 * node + 2];
  }

  /** Gives a node a son that asks for this column, if there is room. Returns the son. */
  int add(int node, int answer, int column) {
    if (node == UNKNOWN || size == MOST_NODES) {
      return UNKNOWN;
    }
    if (3 * size == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodes.length);
    }
    nodes[3 * size + 2] = column;
    nodes[3 * node + answer] = size;
    return size++;
  }
}
