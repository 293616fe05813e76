package dev.lading.skim;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A place in a grammar of bytes, each of which is written as the character of the same number.
 * Grammars are built from the end: a part is given the state that follows it.
 */
final class State {
  /** Where a byte leads that the grammar does not allow. */
  static final State ODD = new State();

  static final String DIGITS = "0123456789";

  final List<Move> moves = new ArrayList<>(2);
  @Nullable State like;
  @Nullable State others;

  record Move(String bytes, State to) {}

  /** Of two moves on one byte, the first holds. */
  State on(String bytes, State to) {
    moves.add(new Move(bytes, to));
    return this;
  }

  /** A byte with no move leads to this state. */
  State onOthers(State to) {
    others = to;
    return this;
  }

  /** A byte with no move is taken as that state takes it, so what came before may end here. */
  State orAs(State other) {
    like = other;
    return this;
  }

  State after(char next) {
    for (Move move : moves) {
      if (move.bytes.indexOf(next) >= 0) {
        return move.to;
      }
    }
    return like != null ? like.after(next) : others != null ? others : ODD;
  }

  State after(String bytes) {
    State state = this;
    for (int index = 0; index < bytes.length(); index++) {
      state = state.after(bytes.charAt(index));
    }
    return state;
  }

  /** The bytes of a text in UTF-8. */
  static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Exactly these bytes. */
  static State text(String bytes, State then) {
    return sequence(bytes, UnaryOperator.identity(), then);
  }

  /** These bytes, of which a 9 stands for any digit. */
  static State shaped(String shape, State then) {
    return sequence(shape, next -> next.replace("9", DIGITS), then);
  }

  private static State sequence(String places, UnaryOperator<String> allowed, State then) {
    State first = then;
    for (int index = places.length() - 1; index >= 0; index--) {
      first = new State().on(allowed.apply(places.substring(index, index + 1)), first);
    }
    return first;
  }

  /** Any number of these bytes. */
  static State any(String bytes, State then) {
    State loop = new State();
    return loop.on(bytes, loop).orAs(then);
  }

  /** From one to so many digits. */
  static State digits(int most, State then) {
    State next = then;
    for (int count = 1; count < most; count++) {
      next = new State().on(DIGITS, next).orAs(then);
    }
    return new State().on(DIGITS, next);
  }

  /** This grammar, but odd wherever one that has only moves reaches {@link #ODD} by a move. */
  State except(State unwanted) {
    Map<List<State>, State> made = new HashMap<>();
    Deque<List<State>> open = new ArrayDeque<>(List.of(List.of(this, unwanted)));
    State first = new State();
    made.put(open.element(), first);
    for (List<State> pair = open.poll(); pair != null; pair = open.poll()) {
      State both = requireNonNull(made.get(pair)).orAs(pair.get(0));
      for (Move move : pair.get(1).moves) {
        for (char next : move.bytes.toCharArray()) {
          List<State> after = List.of(pair.get(0).after(next), move.to);
          if (!after.contains(ODD) && made.putIfAbsent(after, new State()) == null) {
            open.add(after);
          }
          both.on(String.valueOf(next), made.getOrDefault(after, ODD));
        }
      }
    }
    return first;
  }
}
