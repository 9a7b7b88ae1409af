package io.rowtap.registry;

import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.ArrayList;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;

/** Stands in for the extension that lets the registry's settings change while it runs. */
public class FixedSettings {
    @Produces
    @Singleton
    DynamicConfigPropertyList changeable() {
        return new DynamicConfigPropertyList(new ArrayList<>());
    }
}
