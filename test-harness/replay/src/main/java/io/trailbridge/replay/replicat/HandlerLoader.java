package io.trailbridge.replay.replicat;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import oracle.goldengate.datasource.AbstractHandler;

/** Builds a handler as GoldenGate does: by class name, then one setter for each property. */
final class HandlerLoader {
  private static final List<Class<?>> SETTER_TYPES =
      List.of(String.class, boolean.class, int.class);

  private HandlerLoader() {}

  static AbstractHandler load(HandlerProperties properties, Random order) {
    Class<?> type = properties.handlerClass();
    if (!AbstractHandler.class.isAssignableFrom(type)) {
      throw new Abend(type.getName() + " is not a GoldenGate handler");
    }
    List<Map.Entry<String, String>> settings =
        new ArrayList<>(properties.handlerSettings().entrySet());
    Collections.shuffle(settings, order);
    try {
      AbstractHandler handler =
          type.asSubclass(AbstractHandler.class).getConstructor().newInstance();
      handler.setName(properties.handlerName());
      for (Map.Entry<String, String> setting : settings) {
        set(handler, setting.getKey(), setting.getValue());
      }
      return handler;
    } catch (InvocationTargetException e) {
      throw new Abend(requireNonNullElse(e.getCause(), e));
    } catch (ReflectiveOperationException e) {
      throw new Abend(e);
    }
  }

  /** A property without a setter is passed over. The handler can still find it, and complain. */
  private static void set(AbstractHandler handler, String name, String value)
      throws ReflectiveOperationException {
    String wanted =
        name.isEmpty() ? "" : "set" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
    for (Method method : handler.getClass().getMethods()) {
      if (method.getName().equals(wanted)
          && method.getParameterCount() == 1
          && SETTER_TYPES.contains(method.getParameterTypes()[0])) {
        method.invoke(handler, convert(name, value, method.getParameterTypes()[0]));
        return;
      }
    }
  }

  private static Object convert(String name, String value, Class<?> type) {
    if (type == String.class) {
      return value;
    }
    try {
      return type == int.class ? Integer.valueOf(value.strip()) : Boolean.valueOf(value.strip());
    } catch (NumberFormatException _) {
      throw new Abend(name + "=" + value + " must be a whole number");
    }
  }
}
