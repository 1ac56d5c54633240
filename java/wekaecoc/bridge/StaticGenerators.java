package wekaecoc.bridge;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds random generators in the static fields of installed code, without running any of it. */
public final class StaticGenerators {
  /** The size in bytes of each kind of constant in a class file, by its tag. Texts vary. */
  private static final int[] CONSTANT_BYTES = {
      0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  private static final int TEXT = 1;

  private static final Map<Class<?>, Boolean> REACHES = new ConcurrentHashMap<>();

  private StaticGenerators() {}

  /** Whether an installed class has one, or any installed class that it names, at any remove. */
  public static boolean areReachedBy(Class<?> type) {
    return Classes.isInstalled(type) && REACHES.computeIfAbsent(type, StaticGenerators::search);
  }

  private static boolean search(Class<?> start) {
    Set<String> seen = new HashSet<>();
    Deque<Class<?>> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      Class<?> type = waiting.remove();
      if (hasOne(type)) {
        return true;
      }
      for (String text : textsOf(type)) {
        if (seen.add(text) && text.matches("[\\w$./]+")) {
          try {
            Class<?> named = Class.forName(text.replace('/', '.'), false, type.getClassLoader());
            if (Classes.isInstalled(named)) {
              waiting.add(named);
            }
          } catch (ClassNotFoundException | LinkageError notAClass) {
            // Such as a method's name.
          }
        }
      }
    }
    return false;
  }

  private static boolean hasOne(Class<?> type) {
    try {
      return Arrays.stream(type.getDeclaredFields())
          .filter(field -> Modifier.isStatic(field.getModifiers()))
          .anyMatch(field -> Random.class.isAssignableFrom(field.getType()));
    } catch (LinkageError needsAnAbsentLibrary) {
      return false;
    }
  }

  /** The texts among a class file's constants. Each class that it uses is named in one. */
  private static List<String> textsOf(Class<?> type) {
    List<String> texts = new ArrayList<>();
    String path = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream file = type.getResourceAsStream(path)) {
      if (file == null) {
        return texts;
      }
      DataInputStream in = new DataInputStream(file);
      in.readLong(); // The magic number and the version.
      for (int slots = in.readUnsignedShort() - 1; slots > 0; slots--) {
        int tag = in.readUnsignedByte();
        if (tag == TEXT) {
          texts.add(in.readUTF());
        } else if (in.readNBytes(CONSTANT_BYTES[tag]).length == Long.BYTES) {
          slots--; // A long or a double takes two.
        }
      }
    } catch (IOException unreadable) {
      throw new IllegalStateException("the class " + type.getName() + " cannot be read");
    }
    return texts;
  }
}
