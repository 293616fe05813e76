package dev.lading.warehouse;

import dev.lading.error.LadingException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** Comes between a run and its loads. */
public final class Meddling {
  private Meddling() {}

  static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Ends a run as a kill would, with its load never closed: just after its commit, or just before.
   */
  static UnaryOperator<Warehouse> dyingAtCommit(boolean committed) {
    return atCommit(
        committed,
        () -> {
          throw new Death();
        });
  }

  public static UnaryOperator<Warehouse> atCommit(boolean committed, Runnable end) {
    return eachLoad(load -> dying(load, committed, end));
  }

  /** Has one commit end as a lost connection does, whether or not it was made. */
  static UnaryOperator<Warehouse> losingAnAnswer(boolean committed) {
    AtomicBoolean lost = new AtomicBoolean();
    return eachLoad(
        load ->
            proxy(
                TableLoad.class,
                (self, method, arguments) -> {
                  if (!method.getName().equals("commit") || lost.getAndSet(true)) {
                    return call(load, method, arguments);
                  }
                  if (committed) {
                    call(load, method, arguments);
                  }
                  throw LadingException.passing("The answer was lost.", null);
                }));
  }

  /** Has the files that are handed over seem to have landed below a URL. */
  static UnaryOperator<Warehouse> landedAt(String url) {
    return eachLoad(
        load ->
            proxy(
                TableLoad.class,
                (self, method, arguments) -> {
                  if (arguments != null && arguments[0] instanceof Originals local) {
                    arguments[0] =
                        new Originals(
                            local.shape(),
                            local.columns(),
                            local.emptyIsNull(),
                            local.isPrivate(),
                            local.files().stream()
                                .map(
                                    file ->
                                        new Originals.File(
                                            url + file.landed().getFileName(),
                                            file.landed(),
                                            file.content()))
                                .toList());
                  }
                  return call(load, method, arguments);
                }));
  }

  private static UnaryOperator<Warehouse> eachLoad(UnaryOperator<TableLoad> wrapper) {
    return warehouse ->
        proxy(
            Warehouse.class,
            (self, method, arguments) -> {
              Object result = call(warehouse, method, arguments);
              return result instanceof TableLoad load ? wrapper.apply(load) : result;
            });
  }

  private static TableLoad dying(TableLoad load, boolean committed, Runnable end) {
    AtomicBoolean dead = new AtomicBoolean();
    return proxy(
        TableLoad.class,
        (self, method, arguments) -> {
          if (!method.getName().equals("commit")) {
            return dead.get() ? null : call(load, method, arguments);
          }
          if (committed) {
            call(load, method, arguments);
          }
          dead.set(true);
          end.run();
          return null;
        });
  }

  private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
