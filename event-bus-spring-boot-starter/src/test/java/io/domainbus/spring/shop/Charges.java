package io.domainbus.spring.shop;

import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Charges extends JpaRepository<Charge, UUID> {
    long countByReason(String reason);
}
