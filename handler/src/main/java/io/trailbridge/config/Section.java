package io.trailbridge.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Settings that are declared, and documented, together. */
final class Section {
  private final String title;
  private final List<Setting<?>> settings = new ArrayList<>();

  Section(String title) {
    this.title = title;
  }

  <T> Setting<T> declare(
      String name, Syntax<T> syntax, String byDefault, String meaning, String... aliases) {
    Setting<T> setting = new Setting<>(name, syntax, byDefault, meaning, List.of(aliases));
    settings.add(setting);
    return setting;
  }

  String title() {
    return title;
  }

  List<Setting<?>> settings() {
    return Collections.unmodifiableList(settings);
  }
}
