UCLASS()
class GAME_API ASluice : public AActor
{
	GENERATED_BODY()
public:
	ASluice() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Level;
	UPROPERTY(Replicated) int32 Flow;
	UPROPERTY(Replicated) uint8 bOpen : 1 {false};
	UPROPERTY(Replicated) TArray<FName> Boats;
	UPROPERTY() TObjectPtr<AActor> Keeper;
	bool bDirty;
	bool bRainy;
	bool IsBoss() const { return GetLocalRole() == ROLE_Authority; }
};

void ASluice::EarlyReturn(bool bQuiet)
{
	Level = 1; // expect: never-woken
	if (bQuiet) return;
	FlushNetDormancy();
}

void ASluice::OncePerPropertyAndFunction()
{
	Level = 1; // expect: never-woken
	Level = 2;
	Flow--; // expect: never-woken
}

void ASluice::BothArmsWake(bool bNow)
{
	if (bNow) { ForceNetUpdate(); } else { this->FlushNetDormancy(); }
	Level = 1;
}

void ASluice::SameConditionTwice(int32 Amount)
{
	if (Amount > 3 && bRainy) FlushNetDormancy();
	if (Amount > 3 && bRainy) Level = Amount;
}

void ASluice::ConditionChangesBetween(int32 Amount)
{
	if (Amount > 3) FlushNetDormancy();
	Amount *= 2;
	if (Amount > 3) Level = Amount; // expect: never-woken
}

void ASluice::ClientBranches()
{
	if (!HasAuthority()) Level = 1;
	if (GetLocalRole() < ROLE_Authority) Level = 2;
	if (ROLE_SimulatedProxy == GetLocalRole()) Level = 3;
	if (GetNetMode() == NM_Client) Level = 4;
	if (IsNetMode(ENetMode::NM_Client)) Level = 5;
	if (Role != ROLE_Authority) Level = 6;
	if (!IsBoss()) Level = 7;
	ENetRole Mine = GetLocalRole();
	if (Mine < ROLE_Authority) Level = 7;
	if (HasAuthority() == false) Level = 8;
	const bool bServer = GetWorld()->GetNetMode() != NM_Client;
	if (bServer) return;
	Level = 9;
}

void ASluice::AssertedClient()
{
	check(!HasAuthority());
	Level = 1;
}

void ASluice::AuthorityGuardsWake()
{
	if (GetNetMode() == NM_DedicatedServer || GetNetMode() == NM_ListenServer) FlushNetDormancy();
	Level = 1;
}

void ASluice::PolicyGuardsWake()
{
	if (NetDormancy > DORM_Awake) FlushNetDormancy();
	Level = 1;
}

void ASluice::NullCheckGuardsWake()
{
	if (Keeper && IsValid(GetWorld()) && Keeper != nullptr) FlushNetDormancy();
	Level = 1;
}

void ASluice::WriteOnTheNullSide()
{
	if (!Keeper)
	{
		Level = 0; // expect: never-woken
		return;
	}
	FlushNetDormancy();
	Level = 1;
}

void ASluice::MemberFlagGuardsWake()
{
	if (bRainy) FlushNetDormancy();
	Level = 1; // expect: never-woken
}

void ASluice::ChangedFlag(int32 A, int32 B)
{
	bool bChanged = false;
	if (A > 1) { Level = A; bChanged = true; } // expect: write-before-wake
	if (B > 1) { Flow = B; } // expect: never-woken
	if (bChanged) FlushNetDormancy();
}

void ASluice::ComparedFirst(int32 NewLevel)
{
	const bool bDiffers = Level != NewLevel;
	if (bDiffers) FlushNetDormancy();
	Level = NewLevel;
}

void ASluice::ComparedAfter(int32 Amount)
{
	const int32 Old = Level;
	Level = FMath::Clamp(Level + Amount, 0, 9); // expect: write-before-wake
	if (Old != Level) FlushNetDormancy();
}

void ASluice::WakesUnlessAlreadySo()
{
	if (!bOpen) FlushNetDormancy();
	bOpen = true;
}

void ASluice::Counted(const TArray<FName>& Names)
{
	int32 Added = 0;
	for (FName Name : Names)
	{
		if (Name.IsNone()) continue;
		Boats.Add(Name); // expect: write-before-wake
		++Added;
	}
	if (Added > 0) FlushNetDormancy();
}

void ASluice::RemovedAny(FName Name)
{
	if (Boats.Remove(Name) > 0) FlushNetDormancy(); // expect: write-before-wake
}

void ASluice::BreakSkipsWake()
{
	while (Pending())
	{
		Level++; // expect: never-woken
		if (Full()) break;
		FlushNetDormancy();
	}
}

void ASluice::Switch(ETide Tide)
{
	switch (Tide)
	{
	case ETide::Low:
		FlushNetDormancy();
	case ETide::Rising:
		Level = 1; // expect: never-woken
		break;
	case ETide::High:
		FlushNetDormancy();
		Flow = 2;
		break;
	default:
		break;
	}
}

void ASluice::EveryCaseWakes(ETide Tide)
{
	switch (Tide)
	{
	case ETide::Low: FlushNetDormancy(); break;
	case ETide::High: ForceNetUpdate(); break;
	}
	Level = 1;
}

void ASluice::ConditionalExpression(bool bUp)
{
	bUp ? Level++ : Flow; // expect: never-woken
}

void ASluice::AboutToDie()
{
	Level = 0;
	Destroy();
}

void ASluice::ScopeExit()
{
	ON_SCOPE_EXIT { FlushNetDormancy(); };
	Level = 1; // expect: write-before-wake
	if (bRainy) return;
}

void ASluice::LeavesItToTick()
{
	Level = 1;
	bDirty = true;
}

void ASluice::Tick(float Seconds)
{
	if (bDirty) { FlushNetDormancy(); bDirty = false; }
}

void ASluice::Shadowed(int32 Level)
{
	Level = 3;
	{
		int32 Flow = 0;
		Flow++;
	}
	Flow = Level; // expect: never-woken
}

void ASluice::Reads()
{
	int32 Copy = Level;
	Copy++;
	TArray<FName> Others = Boats;
	Others.Empty();
	Boats.Reserve(Boats.Num() + 1);
	UE_LOG(LogTemp, Log, TEXT("Level = 1; // %d"), Level)
	for (FName Boat : Boats) Boat = NAME_None;
}

void ASluice::Silenced()
{
	Level = 1; // checker: ignore[never-woken]
	// checker: ignore[not-marked, never-woken]
	Flow = 1;
	bOpen = true; /* checker: ignore[not-marked] */ // expect: never-woken
}
