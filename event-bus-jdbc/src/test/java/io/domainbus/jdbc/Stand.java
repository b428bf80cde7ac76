package io.domainbus.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Stands in for an object, so that a test can change a few of its calls. */
final class Stand {
    private Stand() {}

    interface Change {
        Object answer(String method, Call call) throws Throwable;
    }

    interface Call {
        /** Changes to them take effect. */
        Object[] arguments();

        Object proceed() throws Throwable;
    }

    static <T> T in(Class<T> type, T real, Change change) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> change.answer(method.getName(), new Call() {
                    @Override
                    public Object[] arguments() {
                        return arguments;
                    }

                    @Override
                    public Object proceed() throws Throwable {
                        try {
                            return method.invoke(real, arguments);
                        } catch (InvocationTargetException failure) {
                            throw failure.getCause();
                        }
                    }
                })));
    }
}
