package io.rowtap.rsd;

import io.rowtap.http.auth.AuthSettings;
import io.rowtap.rsd.run.Inputs;
import io.rowtap.rsd.run.ScriptedTable;
import io.rowtap.rsd.vendor.Info;
import io.rowtap.rsd.vendor.Items;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.rsd.vendor.VendorNames;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Type;
import io.rowtap.text.Template;
import io.rowtap.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The values that a table takes from its connector, as the keys that give them.
 *
 * @param lacking those that it cannot run without and that are not set
 * @param placeholders the names of the {@code {{placeholders}}} that it uses
 * @param templates the texts that may hold them
 */
public record Needs(Set<String> all, Set<String> lacking, Set<String> placeholders, List<Template> templates) {

    static Needs of(ScriptedTable table, Settings settings, Set<String> unknownInRehearsal) {
        Set<String> all = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> lacking = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Template> templates =
                new ArrayList<>(table.inputs().templates(true).values());
        table.script().root().all().forEach(element -> {
            boolean writes = element.is("set", "setc");
            element.attributes()
                    .forEach((name, value) -> ScriptSettings.keysIn(value)
                            .forEach(writes && name.equals("attr") ? written::add : all::add));
            ScriptSettings.keysIn(element.text()).forEach(all::add);
            if (writes && !isCredential(element.attr(), table.calls().catalog())) {
                templates.add(element.located(() -> Template.parse(Text.of(element.value()))));
            }
        });
        unknownInRehearsal.stream().flatMap(ScriptSettings::keysIn).forEach(lacking::add);
        all.addAll(lacking);
        all.removeIf(
                key -> written.contains(key) || key.toLowerCase(Locale.ROOT).endsWith(Items.ROWS_NEXT));
        lacking.retainAll(all);
        for (Info.Input input : table.script().info().inputs()) {
            String key = ScriptSettings.INPUT.prefix() + input.name();
            if (!input.name().equalsIgnoreCase(Items.ROWS_NEXT) && input.required()) {
                lacking.add(key);
            }
        }

        Catalog catalog = table.calls().catalog();
        settings.keys()
                .filter(key -> catalog.find(key).stream()
                        .anyMatch(setting -> setting.type().equals(Type.TEMPLATE)))
                .forEach(key -> settings.text(key).map(Template::parse).ifPresent(templates::add));
        Set<String> placeholders =
                templates.stream().flatMap(Template::names).collect(Collectors.toCollection(TreeSet::new));

        templates.stream()
                .flatMap(Template::requiredNames)
                .filter(name -> ScriptSettings.INPUT.matches(name) || ScriptSettings.CONNECTION.matches(name))
                .forEach(lacking::add);
        all.addAll(lacking);
        Inputs inputs = table.inputs();
        lacking.removeIf(key -> (ScriptSettings.INPUT.matches(key) ? inputs.templates(false) : inputs.connection())
                .containsKey(key.substring(key.indexOf('.') + 1)));
        return new Needs(all, lacking, placeholders, List.copyOf(templates));
    }

    /** Whether the table reads an input or a connection value, even one that it can do without. */
    public boolean uses(String key) {
        return all.contains(key) || placeholders.stream().anyMatch(key::equalsIgnoreCase);
    }

    /** A user, a password or a token is sent as it is, whatever braces it has. */
    private static boolean isCredential(String attribute, Catalog catalog) {
        return catalog.findByVendorName(attribute)
                .or(() -> attribute.startsWith(VendorNames.OWN_PREFIX)
                        ? catalog.find(attribute.substring(VendorNames.OWN_PREFIX.length()))
                        : Optional.empty())
                .filter(setting -> setting.type().equals(Type.SECRET) || setting.equals(AuthSettings.USER))
                .isPresent();
    }
}
